#include "devices.hpp"

#include "files.hpp"

namespace upsweep::bench {

Result<Devices> Devices::open(const cli::GlobalOptions& options, std::uint32_t silence_every) {
  auto device = cli::open_device(options);
  if (!device) return device.error();
  Devices devices{std::move(*device)};
  devices.adapter_ = options.adapter;
  devices.silence_every_ = silence_every;
  if (!options.profile.empty()) {
    auto profile = cli::read_text(options.profile);
    if (!profile) return profile.error();
    devices.profile_ = std::move(*profile);
  }
  return devices;
}

Result<host::Device> Devices::device(const Case& entry) {
  if (!entry.parameters.portable) return device_;
  if (!portable_) {
    auto opened = host::Device::open(
        {.adapter = adapter_, .subgroups = false, .limits = host::Limits::defaults});
    if (!opened) return opened;
    portable_ = std::move(*opened);
  }
  return *portable_;
}

Result<Context> Devices::context(const Case& entry, const Variant& variant) {
  ContextOptions options = context_options(entry, variant);
  options.profile = profile_;
  options.testing.silence_every = silence_every_;
  options.testing.own_pipelines = true; // So that a new Context's first bind is cold.
  std::string key = format_thresholds(variant.thresholds);
  if (entry.parameters.portable) key += "portable";
  for (const Route& own : options.routes) key += format_route(own).append(name(own.workload));
  if (const auto found = contexts_.find(key); found != contexts_.end()) return found->second;
  const auto base = device(entry);
  if (!base) return base.error();
  const auto routed = base->with_context(options);
  if (!routed) return routed.error();
  return contexts_.emplace(key, routed->context()).first->second;
}

} // namespace upsweep::bench
