#pragma once

#include <cstdint>
#include <vector>

#include "sort/pass.hpp"

namespace upsweep::core {

/// A sort's passes, one for each digit, and the scratch that the keys and values go through.
struct Passes {
  /// With `listed` spans, only the segments that those list are sorted.
  Passes(Planner& planner, const SortJob& sorted, const SortTile& shape, const Array& listed = {});

  SortJob job;
  SortTile tile;
  Array spans;
  std::uint32_t count;
  Extent tiles;
  bool is_long;             ///< See Policy::long_sort_tiles.
  std::uint32_t index_bits; ///< What the last digit leaves of a word.
  bool packs;               ///< See sort/token/packed.wgsl.
  /// Where the arrays are before each pass, and after the last.
  std::vector<Array> keys;
  std::vector<Array> values;

  Grid grid() const { return spans ? Grid{tiles.times(2)} : Grid{job.count, tile.size()}; }
  /// All of a pass but how it finds its prefixes.
  Pass pass(std::uint32_t index) const;
};

/// For each digit: counts each tile's keys, scans the counts, and moves the keys.
void plan_reduce_then_scan(Planner& planner, const Passes& passes);

} // namespace upsweep::core
