#include "tuning/routing.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/launch.hpp"
#include "core/text.hpp"

namespace upsweep::core {
namespace {

// Fewer items come first, if they help: the tile keeps its threads, which hide latency.
Route fit(Route route, const Capabilities& device, const MemoryNeed& words) {
  const auto fits = [&] { return words(route) * 4 <= device.max_workgroup_bytes; };
  const std::uint32_t items = route.items;
  route.threads = std::min(route.threads, round_down(device.max_threads, least_threads));
  for (;; route.threads -= least_threads) {
    route.items = items;
    // Exact ranking has no bank conflicts if each thread has an odd number.
    while (route.items > 1 && !fits()) route.items -= route.exact_ranking ? 1 + route.items % 2 : 1;
    if (fits() || route.threads == least_threads) break;
  }
  while (route.window > 1 && !fits()) route.window /= 2;
  return route;
}

} // namespace

bool serves(Algorithm algorithm, Workload workload) {
  switch (workload) {
  case Workload::scan:
  case Workload::reduce:
    return algorithm == Algorithm::single_pass || algorithm == Algorithm::hierarchical;
  case Workload::sort_keys:
  case Workload::sort_pairs:
  case Workload::sort_wide:
    return algorithm >= Algorithm::onesweep && algorithm <= Algorithm::sample;
  }
  return false;
}

Status check_route(const Route& route) {
  const auto refuse = [](const auto&... parts) {
    return Error{ErrorCode::invalid_argument, cat(parts...)};
  };
  if (!serves(route.algorithm, route.workload)) {
    return refuse("the algorithm is not one of the workload's");
  }
  if (route.threads % least_threads != 0) {
    return refuse("threads is ", route.threads, "; it must be a multiple of ", least_threads);
  }
  const struct {
    std::string_view name;
    std::uint32_t value, least, most;
  } fields[] = {{"max_log2_count", route.max_log2_count, 0, 30},
                {"threads", route.threads, least_threads, 1024},
                {"items", route.items, 1, 64},
                {"window", route.window, 1, least_threads},
                {"spins", route.spins, 1, 4096},
                {"look_ahead", route.look_ahead, 0, 4096}};
  for (const auto& [name, value, least, most] : fields) {
    if (value < least || value > most) {
      return refuse(name, " is ", value, "; it must be from ", least, " to ", most);
    }
  }
  return {};
}

Route choose_route(const Target& target, Workload workload, std::uint32_t capacity,
                   Algorithm forced, const MemoryNeed& words, bool may_merge) {
  for (Route route : target.policy().routes) {
    if (route.workload != workload || capacity > 1U << route.max_log2_count) continue;
    const bool is_small = is_for_small_inputs(route.algorithm);
    if (route.algorithm == Algorithm::merge && !may_merge) continue;
    if (forced != Algorithm::automatic) {
      if (is_small) continue;
      route.algorithm = forced;
    }
    route.exact_ranking = route.exact_ranking || target.testing().exact_ranking;
    route = fit(route, target.device(), words);
    const std::uint32_t tiles =
        route.algorithm == Algorithm::merge ? target.policy().merge_tiles : 1;
    if (!is_small || capacity <= tiles * route.threads * route.items) return route;
  }
  return {}; // Not reached: the built-in rows cover everything.
}

} // namespace upsweep::core
