// Atomics on one counter take turns, so skewed keys rank slowly. Where a warp is a subgroup, and a
// third of its keys seem to share a digit, ballots rank those keys instead.

#choose "sort/token"

// Does what the atomics of sort/rank/atomic.wgsl would, on the warp's `counters` in `staging`, or
// else nothing. Returns which.
fn rank_by_votes(counters: u32) -> bool {
#if SUBGROUPS && !REVERSE_RANKING
  if !MAY_VOTE { return false; }
  if lanes != 32u { return false; }
  // Four lanes each propose their first key's digit, and all compare their second key's with it.
  var best = 0u;
  for (var i = 0u; i < 4u; i++) { // unroll
    let proposed = lane_read(item_digit(0u), i * 8u);
    let votes = lane_ballot(item_digit(1u % ITEMS) == proposed).x;
    best = max(best, countOneBits(votes) * RADIX + proposed);
  }
  // If all lanes have one digit, as with sorted keys, their atomics are served at once.
  if (best < 11u * RADIX) | (best >= 32u * RADIX) { return false; }

  let frequent = best % RADIX;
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
  return true;
#else
  return false;
#endif
}
