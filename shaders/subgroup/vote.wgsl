// Counts the lanes of a subgroup that vote yes.

#include "subgroup/lanes.wgsl"
#include "value/highest_bit.wgsl"

struct Tally {
  below: u32, // Votes of lower lanes.
  total: u32,
  last_below: u32, // The highest lower lane that voted yes, if there is one.
  last: u32,
}

#if SUBGROUPS
fn tally(vote: bool) -> Tally {
  let ballot = lane_ballot(vote);
  var result = Tally();
  for (var w = 0u; w < 4u; w++) { // unroll
    if w * 32u < lanes {
      let lower = select(0xffffffffu, (1u << (lane % 32u)) - 1u, lane / 32u == w);
      let below = ballot[w] & select(lower, 0u, lane / 32u < w);
      result.below += countOneBits(below);
      result.total += countOneBits(ballot[w]);
      if below != 0u { result.last_below = w * 32u + highest_bit(below); }
      if ballot[w] != 0u { result.last = w * 32u + highest_bit(ballot[w]); }
    }
  }
  return result;
}
#else
fn tally(vote: bool) -> Tally { return Tally(0u, u32(vote), 0u, 0u); }
#endif
