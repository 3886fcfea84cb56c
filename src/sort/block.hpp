#pragma once

// Sorts in which a workgroup takes at most a tile of keys through all their digits.

#include <string_view>

#include "sort/tile.hpp"

namespace upsweep::core {

/// Whether a block of this shape has sort/parts/block_bins.wgsl, which spares most keys their
/// passes.
bool tries_bins(const Target& target, const SortJob& job, const SortTile& tile);

/// A launch of sort/block.wgsl. `module` is the file of sort/block that finds each block. For the
/// spare arrays, see sort/parts/chunk.wgsl.
Launch block_launch(const Planner& planner, const SortJob& job, const SortTile& tile,
                    std::string_view module, const Array& spare_keys = {},
                    const Array& spare_values = {});

/// Gives a launch the whole input to sort or, with `spans`, only the segments that those list.
Launch& add_spans(Launch& launch, const Array& spans);

/// Sorts a few tiles in two dispatches: each tile alone, and then one merge of them all.
void plan_merge_sort(Planner& planner, const SortJob& job, const SortTile& tile,
                     const Array& spans = {});

} // namespace upsweep::core
