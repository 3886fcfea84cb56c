#pragma once

// What a call needs at its count and at every smaller one, found by planning it many times.

#include <vector>

#include "core/planner.hpp"

namespace upsweep::core {

/// Scratch that serves all of those calls.
Result<std::vector<ScratchNeed>> scratch_needs(const Target& target, const PlanFunction& plan);

/// A plan to compile and never to run. It has every kernel of those calls, also with fewer
/// segments, and with views at any offsets.
Result<Plan> plan_every_kernel(const Target& target, const BufferQuery& query,
                               const PlanFunction& plan);

} // namespace upsweep::core
