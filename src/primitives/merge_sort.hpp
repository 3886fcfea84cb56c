#pragma once

#include "primitives/radix_tile.hpp"

namespace upsweep::core {

/// Sorts a few tiles in two dispatches: each tile alone, and then one merge of them all. With
/// `spans`, only the segments that it lists are sorted, as tile/span.wgsl reads it.
void plan_merge_sort(Planner& planner, const SortJob& job, const RadixTile& tile,
                     const Array& spans = {});

} // namespace upsweep::core
