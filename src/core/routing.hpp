#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/target.hpp"

namespace upsweep::core {

/// The table's rows for a device. They cover every workload at every size.
std::vector<Route> built_in_routes(const std::optional<AdapterFacts>& adapter,
                                   const Capabilities& device);

/// Up to so many workgroups follow a GPU count without an indirect dispatch: all start, and those
/// past the count end at once.
std::uint32_t most_direct_groups(const std::optional<AdapterFacts>& adapter,
                                 const Capabilities& device);

/// Whether the algorithm is one of the workload's.
bool serves(Algorithm algorithm, Workload workload);

/// The tiles that an algorithm for small inputs takes at most. Nothing for the others.
std::optional<std::uint32_t> most_tiles(Algorithm algorithm);

/// Refuses a row whose numbers are out of range or whose algorithm is not its workload's.
Status check_route(const Route& route);

/// Words of workgroup memory that a route's largest kernel needs.
using MemoryNeed = std::function<std::uint32_t(const Route&)>;

/// The first row for the workload and capacity, with the `forced` algorithm unless that is
/// automatic, and with its tile shrunk until it fits the device.
Route choose_route(const Target& target, Workload workload, std::uint32_t capacity,
                   Algorithm forced, const MemoryNeed& words, bool may_merge = false);

} // namespace upsweep::core
