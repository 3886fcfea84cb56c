// Atomics on one counter take turns, so how a warp best ranks its keys depends on how crowded their
// digits are. Where a warp is a subgroup, a few ballots guess that.

#choose "sort/token"

struct Crowd { lanes: u32, digit: u32 } // So many of 32 lanes seem to share this digit.

// Where nothing is known, all lanes may.
fn find_crowd() -> Crowd {
  var best = 32u * RADIX;
#if SUBGROUPS && !REVERSE_RANKING
  if MAY_VOTE & (lanes == 32u) {
    // Four lanes each propose their first key's digit, and all compare their second key's with it.
    best = 0u;
    for (var i = 0u; i < 4u; i++) { // unroll
      let proposed = lane_read(item_digit(0u), i * 8u);
      let votes = lane_ballot(item_digit(1u % ITEMS) == proposed).x;
      best = max(best, countOneBits(votes) * RADIX + proposed);
    }
  }
#endif
  return Crowd(best / RADIX, best % RADIX);
}

// Does what the atomics of sort/rank/atomic.wgsl would, on the warp's `counters` in `staging`. Ballots
// rank the keys of the `frequent` digit.
fn rank_by_votes(counters: u32, frequent: u32) {
#if SUBGROUPS
  var count = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let digit = item_digit(i);
    let is_frequent = digit == frequent;
    let votes = lane_ballot(is_frequent).x;
    let rank = atomicAdd(&staging[counters + select(digit, lane, is_frequent)], u32(!is_frequent));
    let voted_rank = count + countOneBits(votes & ((1u << lane) - 1u));
    ranks[i] = select(rank, voted_rank, is_frequent) + digit * DIGIT_PLACE;
    count += countOneBits(votes);
  }
  if lane == 0u { atomicAdd(&staging[counters + frequent], count); }
#endif
}
