#pragma once

#include <vector>

#include "core/routing.hpp"

namespace upsweep::test {

/// NVIDIA's rows for the longest inputs, which then serve every count.
inline std::vector<Route> long_input_routes() {
  std::vector<Route> routes = core::built_in_routes(AdapterFacts{.vendor = "nvidia"}, {});
  std::erase_if(routes, [](const Route& route) { return route.max_log2_count < 30; });
  return routes;
}

} // namespace upsweep::test
