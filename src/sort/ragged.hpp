#pragma once

// Sorts segments of any mix of lengths, each in the way that suits it.

#include <cstdint>

#include "sort/tile.hpp"

namespace upsweep::core {

struct RaggedShape {
  std::uint32_t short_keys = 0; ///< Segments of up to so many keys share the tiles of a network.
  SortTile block; ///< Medium ones are sorted in chunks of this size, a power of two, and merged.
  SortTile pass;  ///< Long ones take OneSweep's passes.
};

void plan_ragged_sort(Planner& planner, const SortJob& job, const SegmentList& segments,
                      const RaggedShape& shape);

/// Sorts rows as medium segments are. Plans nothing and returns false if passes would be quicker.
bool plan_merged_rows(Planner& planner, const SortJob& job, std::uint32_t row_length,
                      const SortTile& block);

/// The running maximum of `count` offsets, in scratch.
Array plan_rising(Planner& planner, const Array& offsets, const Extent& count);

} // namespace upsweep::core
