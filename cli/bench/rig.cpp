#include "rig.hpp"

#include <fmt/format.h>

#include "files.hpp"

namespace upsweep::bench {

Result<Rig> Rig::open(const cli::GlobalOptions& options, std::uint32_t silence_every) {
  auto device = cli::open_device(options);
  if (!device) return device.error();
  Rig rig{std::move(*device)};
  rig.adapter_ = options.adapter;
  rig.options_.testing.silence_every = silence_every;
  // So that a new Context's first bind is cold.
  rig.options_.testing.own_pipelines = true;
  if (!options.profile.empty()) {
    auto profile = cli::read_text(options.profile);
    if (!profile) return profile.error();
    rig.options_.profile = std::move(*profile);
  }
  return rig;
}

Result<host::Device> Rig::plain(const Case& entry) {
  if (!entry.portable) return device_;
  if (!portable_) {
    auto opened = host::Device::open(
        {.adapter = adapter_, .subgroups = false, .limits = host::Limits::defaults});
    if (!opened) return opened;
    portable_ = std::move(*opened);
  }
  return *portable_;
}

Result<Context> Rig::context(const Case& entry, const std::optional<Route>& route) {
  ContextOptions options = options_;
  options.testing.exact_ranking = entry.portable;
  std::string key = entry.portable ? "portable" : "";
  if (route && entry.workload) {
    options.routes.emplace_back(*route).workload = *entry.workload;
    key += fmt::format(" {} {}", name(*entry.workload), format_route(*route));
  }
  if (const auto found = contexts_.find(key); found != contexts_.end()) return found->second;
  const auto base = plain(entry);
  if (!base) return base.error();
  const auto routed = base->with_context(options);
  if (!routed) return routed.error();
  return contexts_.emplace(key, routed->context()).first->second;
}

} // namespace upsweep::bench
