#pragma once

#include "primitives/radix_tile.hpp"

namespace upsweep::core {

void plan_sort(Planner& planner, const SortJob& job);

/// OneSweep on only the segments that `spans` lists, as tile/span.wgsl reads it.
void plan_span_sort(Planner& planner, const SortJob& job, const RadixTile& tile,
                    const Array& spans);

} // namespace upsweep::core
