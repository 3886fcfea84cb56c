#pragma once

#include <vector>

#include "tuning/routing.hpp"

namespace upsweep::test {

/// NVIDIA's rows for the longest inputs, which then serve every count.
inline std::vector<Route> long_input_routes() {
  std::vector<Route> routes = core::vendor_policy(AdapterFacts{.vendor = "nvidia"}, {}).routes;
  std::erase_if(routes, [](const Route& route) { return route.max_log2_count < 30; });
  return routes;
}

} // namespace upsweep::test
