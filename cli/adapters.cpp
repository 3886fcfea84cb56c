#include <fmt/format.h>

#include "requests.hpp"

namespace upsweep::cli {

Status run(const AdaptersRequest& /*request*/, const GlobalOptions& options) {
  const auto chosen = open_device_quietly(options);
  if (!chosen) return chosen.error();
  const auto has = [](bool feature) { return feature ? "yes" : "no"; };
  for (const host::AdapterInfo& adapter : host::adapters()) {
    const bool used = adapter.facts.device == chosen->facts().device &&
                      adapter.backend == chosen->info().backend &&
                      adapter.driver == chosen->info().driver;
    fmt::print("{} {}\n    {}, {}, driver {}\n", used ? '*' : ' ', adapter.facts.device,
               adapter.kind, adapter.backend, adapter.driver);
    fmt::print("    subgroups: {}, timestamps: {}, largest binding: {} MiB\n",
               has(adapter.subgroups), has(adapter.timestamps), adapter.max_binding_size >> 20U);
  }
  return {};
}

} // namespace upsweep::cli
