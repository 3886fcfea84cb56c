#pragma once

#include "primitives/radix_tile.hpp"
#include "primitives/segments.hpp"

namespace upsweep::core {

void plan_segmented_sort(Planner& planner, const SortJob& job, const SegmentList& segments);

} // namespace upsweep::core
