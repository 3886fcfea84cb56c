// Scan across a subgroup's lanes. Needs value/sum.wgsl, and `lane_pack` and `lane_unpack` for the words of a Sum.

#include "subgroup/lanes.wgsl"

struct Scanned {
  before: Sum, // Everything earlier, combined.
  total: Sum,
}

fn after(prefix: Sum, scanned: Scanned) -> Scanned {
  return Scanned(join(prefix, scanned.before), join(prefix, scanned.total));
}

#if SUBGROUPS
fn sum_of_lane(value: Sum, source: u32) -> Sum {
  var words = lane_pack(value);
  for (var w = 0u; w < SUM_WORDS; w++) { // unroll
    words[w] = lane_read(words[w], source);
  }
  return lane_unpack(words);
}

// Empty in the lowest `distance` lanes. Under Tint, a branch for those would keep scans from overlapping.
fn sum_below(value: Sum, distance: u32) -> Sum {
  var words = lane_pack(value);
  var empty = lane_pack(empty_sum());
  for (var w = 0u; w < SUM_WORDS; w++) { // unroll
    words[w] = select(empty[w], lane_read_below(words[w], distance), lane >= distance);
  }
  return lane_unpack(words);
}

// Scans the first `count` lanes, and gives all lanes their total.
fn scan_lanes(value: Sum, count: u32) -> Scanned {
  // Hillis and Steele's scan, for up to 2^7 lanes.
  var inclusive = value;
  for (var level = 0u; level < 7u; level++) { // unroll
    if (1u << level) < count { inclusive = join(sum_below(inclusive, 1u << level), inclusive); }
  }
  return Scanned(sum_below(inclusive, 1u), sum_of_lane(inclusive, count - 1u));
}

fn subgroup_scan(value: Sum) -> Scanned { return scan_lanes(value, lanes); }
#else
fn subgroup_scan(value: Sum) -> Scanned { return Scanned(empty_sum(), value); }
#endif
