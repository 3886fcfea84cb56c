#pragma once

// A shortcut for evenly spread keys: OneSweep on only the top digits, which leaves buckets small
// enough for a workgroup to finish each (after Stehle and Jacobsen's hybrid radix sort, 2017).
// The GPU decides whether to take it, and falls back to all passes.

#include <cstdint>
#include <optional>

#include "sort/onesweep.hpp"

namespace upsweep::core {

struct HybridShape {
  std::uint32_t bucket_bits = 0; ///< A bucket is the keys that share so many top bits.
  std::uint32_t top_passes = 0;
  SortTile pack; ///< Has room for a bucket.
};

/// Nothing if the shortcut does not suit the job.
std::optional<HybridShape> hybrid_shape(const Planner& planner, const SortJob& job,
                                        const SortTile& tile);

/// Follows OneSweep::plan_offsets(), and all the passes follow it.
void plan_shortcut(Planner& planner, const Passes& passes, OneSweep& sweep,
                   const HybridShape& shape);

} // namespace upsweep::core
