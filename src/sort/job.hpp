#pragma once

// The sort, as other primitives see it.

#include "core/planner.hpp"
#include "primitives/key_order.hpp"
#include "primitives/segments.hpp"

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
  /// If set, `keys.in` does not exist yet. This gives a kernel an `input` that writes it as it is
  /// read: 4 keys at a time, in one vector unless it sets VECTOR, ROWS and INPUT_WORDS itself.
  Attachment generate;

  bool is_in_place() const {
    return same_place(keys.in, keys.out) || same_place(values.in, values.out);
  }
  /// Whether reordering the outputs would part the input's keys from its values.
  bool is_half_in_place() const {
    return values.out && same_place(keys.in, keys.out) != same_place(values.in, values.out);
  }
  /// Whether nobody can tell equal keys apart.
  bool has_bare_keys() const { return !key.is_float() && key.is_whole() && !values.out; }
  bool has_bare_words() const { return has_bare_keys() && size_of(key.type) == 4; }
};

void plan_sort(Planner& planner, const SortJob& job);

void plan_segmented_sort(Planner& planner, const SortJob& job, const SegmentList& segments);

} // namespace upsweep::core
