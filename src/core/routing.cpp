#include "core/routing.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace upsweep::core {
namespace {

// The widest subgroup. Workgroups are multiples of it, so that every subgroup can be full.
constexpr std::uint32_t thread_step = 128;

// Fewer items come first, if they help: the tile keeps its threads, which hide latency.
Route fit(Route route, const Capabilities& device, const MemoryNeed& words) {
  const auto fits = [&] { return words(route) * 4 <= device.max_workgroup_bytes; };
  const std::uint32_t items = route.items;
  route.threads = std::min(route.threads, round_down(device.max_threads, thread_step));
  for (;; route.threads -= thread_step) {
    route.items = items;
    while (route.items > 1 && !fits()) --route.items;
    if (fits() || route.threads == thread_step) break;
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
    return algorithm >= Algorithm::onesweep && algorithm <= Algorithm::merge;
  }
  return false;
}

std::optional<std::uint32_t> most_tiles(Algorithm algorithm) {
  if (algorithm == Algorithm::one_workgroup) return 1;
  if (algorithm == Algorithm::merge) return 20; // Its work grows with the square of its tiles.
  return std::nullopt;
}

Status check_route(const Route& route) {
  const auto refuse = [](const auto&... parts) {
    return Error{ErrorCode::invalid_argument, cat(parts...)};
  };
  if (!serves(route.algorithm, route.workload)) {
    return refuse("the algorithm is not one of the workload's");
  }
  if (route.threads % thread_step != 0) {
    return refuse("threads is ", route.threads, "; it must be a multiple of ", thread_step);
  }
  const struct {
    std::string_view name;
    std::uint32_t value, least, most;
  } fields[] = {{"max_log2_count", route.max_log2_count, 0, 30},
                {"threads", route.threads, thread_step, 1024},
                {"items", route.items, 1, 64},
                {"window", route.window, 1, thread_step},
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
  for (Route route : target.routes()) {
    if (route.workload != workload || capacity > 1U << route.max_log2_count) continue;
    const std::optional<std::uint32_t> tiles = most_tiles(route.algorithm);
    if (route.algorithm == Algorithm::merge && !may_merge) continue;
    if (forced != Algorithm::automatic) {
      if (tiles) continue;
      route.algorithm = forced;
    }
    route.exact_ranking = route.exact_ranking || target.testing().exact_ranking;
    route = fit(route, target.device(), words);
    if (!tiles || capacity <= *tiles * route.threads * route.items) return route;
  }
  return {}; // Not reached: the built-in rows cover everything.
}

} // namespace upsweep::core
