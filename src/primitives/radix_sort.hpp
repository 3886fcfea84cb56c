#pragma once

#include "core/planner.hpp"
#include "primitives/key_order.hpp"

namespace upsweep::core {

/// One array's way through a sort. Either end may be absent, and they may be the same place.
struct SortStream {
  Array in;
  Array out;
};

struct SortJob {
  KeyOrder key;
  Extent count;
  SortStream keys;   ///< Without `out`, the sorted keys are not wanted.
  SortStream values; ///< Without `in`, the values are the keys' indices.
  Algorithm algorithm = Algorithm::automatic;
};

void plan_sort(Planner& planner, const SortJob& job);

} // namespace upsweep::core
