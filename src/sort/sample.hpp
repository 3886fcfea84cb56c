#pragma once

// A sample sort, which makes three passes over keys of any width and distribution. Two levels split
// the keys by splitters from a sample, into ways that are small enough for a workgroup to finish. A
// short input needs only one level. If a sample was so bad that a way is too large, OneSweep sorts
// the keys instead; else its dispatches have a count of zero.

#include <cstdint>
#include <optional>
#include <vector>

#include "sort/tile.hpp"

namespace upsweep::core {

struct SampleShape {
  std::vector<SortTile> levels;   ///< A level's digit is the way.
  SortTile pack;                  ///< Of the finish.
  std::uint32_t most_samples = 0; ///< That a workgroup can sort.
  bool is_long = false;           ///< For the fallback: see Policy::long_sort_tiles.
};

/// Nothing if the job does not suit a sample sort, or is too long for two levels.
std::optional<SampleShape> sample_shape(const Planner& planner, const SortJob& job,
                                        const SortTile& tile);

/// The size of `staging` for sort/sample/split.wgsl.
std::uint32_t split_words(const Target& target, const SortTile& level);

/// The tile of sort/sample/draw.wgsl.
SortTile sample_tile(const Planner& planner, std::uint32_t samples, std::uint32_t ways);

void plan_sample_sort(Planner& planner, const SortJob& job, const SampleShape& shape);

} // namespace upsweep::core
