// Scan across a subgroup's lanes. Needs a monoid: Value, identity, combine and value_pack/unpack.

#include "subgroup/lanes.wgsl"

struct Scanned {
  before: Value, // Everything earlier, combined.
  total: Value,
}

#if SUBGROUPS
fn value_of_lane(value: Value, source: u32) -> Value {
  var words = value_pack(value);
  for (var w = 0u; w < VALUE_WORDS; w++) { // unroll
    words[w] = lane_read(words[w], source);
  }
  return value_unpack(words);
}

// Undefined in the lowest `distance` lanes.
fn value_below(value: Value, distance: u32) -> Value {
  var words = value_pack(value);
  for (var w = 0u; w < VALUE_WORDS; w++) { // unroll
    words[w] = lane_read_below(words[w], distance);
  }
  return value_unpack(words);
}

fn subgroup_scan(value: Value) -> Scanned {
  // Hillis and Steele's scan, for up to 2^7 lanes.
  var inclusive = value;
  for (var level = 0u; level < 7u; level++) { // unroll
    if (1u << level) < lanes {
      let earlier = value_below(inclusive, 1u << level);
      if lane >= (1u << level) { inclusive = combine(earlier, inclusive); }
    }
  }
  var before = value_below(inclusive, 1u);
  if lane == 0u { before = identity(); }
  return Scanned(before, value_of_lane(inclusive, lanes - 1u));
}
#else
fn subgroup_scan(value: Value) -> Scanned { return Scanned(identity(), value); }
#endif
