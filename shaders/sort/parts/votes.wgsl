// Atomics on one counter take turns, so how a warp best ranks its keys depends on how crowded their
// digits are. Where a warp is a subgroup, a few ballots guess that, from the digits in `ranks`.

#choose "sort/token"

struct Crowd { lanes: u32, digit: u32 } // So many of 32 lanes seem to share this digit.

fn can_vote() -> bool { return SUBGROUPS & MAY_VOTE & !REVERSE_RANKING & (lanes == 32u); }

fn warp_votes(vote: bool) -> u32 {
#if SUBGROUPS
  return lane_ballot(vote).x;
#else
  return 0u;
#endif
}

// Where nothing is known, all lanes may.
fn find_crowd() -> Crowd {
  var best = 32u * RADIX;
  if can_vote() {
    // Four lanes each propose their first key's digit, and all compare their second key's with it.
    best = 0u;
    for (var i = 0u; i < 4u; i++) { // unroll
      let proposed = lane_read(ranks[0], i * 8u);
      let votes = warp_votes(ranks[1u % ITEMS] == proposed);
      best = max(best, countOneBits(votes) * RADIX + proposed);
    }
  }
  return Crowd(best / RADIX, best % RADIX);
}

// Does what the atomics of sort/rank/atomic.wgsl would, on the warp's `counters` in `staging`. Ballots
// rank the keys of the `frequent` digit.
fn rank_by_votes(counters: u32, frequent: u32) {
  var count = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let digit = ranks[i];
    let is_frequent = digit == frequent;
    let votes = warp_votes(is_frequent);
    let rank = atomicAdd(&staging[counters + select(digit_counter(digit), lane, is_frequent)], u32(!is_frequent));
    let voted_rank = count + countOneBits(votes & ((1u << lane) - 1u));
    ranks[i] = select(rank, voted_rank, is_frequent) + digit * DIGIT_PLACE;
    count += countOneBits(votes);
  }
  if lane == 0u { atomicAdd(&staging[counters + digit_counter(frequent)], count); }
}

// The same if all of the warp's keys have this digit, as in a long run of equal keys. Returns whether they do.
fn rank_one_digit(counters: u32, digit: u32) -> bool {
  var is_one = can_vote();
  if is_one {
    var others = 0u;
    for (var i = 0u; i < ITEMS; i++) { // unroll
      others |= ranks[i] ^ digit;
    }
    is_one = warp_votes(others != 0u) == 0u;
  }
  if is_one {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      ranks[i] = i * 32u + lane + digit * DIGIT_PLACE;
    }
    atomicStore(&staging[counters + digit_counter(digit)], ITEMS * 32u);
  }
  return is_one;
}
