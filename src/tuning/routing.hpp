#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/target.hpp"

namespace upsweep::core {

/// The built-in policy for a device. Its routes cover every workload at every size.
Policy vendor_policy(const std::optional<AdapterFacts>& adapter, const Capabilities& device);

/// Whether the algorithm is one of the workload's.
bool serves(Algorithm algorithm, Workload workload);

/// Whether the algorithm takes only a few tiles.
inline bool is_for_small_inputs(Algorithm algorithm) {
  return algorithm == Algorithm::one_workgroup || algorithm == Algorithm::merge;
}

/// Refuses a row whose numbers are out of range or whose algorithm is not its workload's.
Status check_route(const Route& route);

/// Words of workgroup memory that a route's largest kernel needs.
using MemoryNeed = std::function<std::uint32_t(const Route&)>;

/// The first row for the workload and capacity, with the `forced` algorithm unless that is
/// automatic, and with its tile shrunk until it fits the device.
Route choose_route(const Target& target, Workload workload, std::uint32_t capacity,
                   Algorithm forced, const MemoryNeed& words, bool may_merge = false);

} // namespace upsweep::core
