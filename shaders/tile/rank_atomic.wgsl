// Ranking by one workgroup atomic for each key. It is stable only if a team's atomics are served in
// position order. NVIDIA's are, but WebGPU does not promise it, so the result must be checked.

#include "workgroup/scan.wgsl"
#include "tile/radix_tile.wgsl"

const_assert RADIX <= THREADS;

// A digit rides above its rank, unless the key is a token and so stays at hand anyway.
#if !KEY_IS_TOKEN
const DIGIT_PLACE = 0x10000u;
fn ranked_digit(item: u32) -> u32 { return ranks[item] >> 16u; }
fn ranked_slot(item: u32) -> u32 { return ranks[item] & 0xffffu; }
fn ranked_token(item: u32) -> u32 { return (ranks[item] & 0xffff0000u) | position(item); }
#else
const DIGIT_PLACE = 0u;
fn ranked_digit(item: u32) -> u32 { return item_digit(item); }
fn ranked_slot(item: u32) -> u32 { return ranks[item]; }
fn ranked_token(item: u32) -> u32 { return make_token(item); }
#endif

var<private> team_counters: u32; // Where the team's start in `staging`.
var<private> team_counts: array<u32, TEAMS>; // Of digit `thread`.

// Needs a barrier before `rank_in_teams`.
fn clear_team_counters() {
  team_counters = thread / 32u * RADIX;
  for (var i = 0u; i < 16u; i++) { // unroll
    if i * 32u < RADIX { atomicStore(&staging[slot(i)], 0u); }
  }
}

#if SUBGROUPS && !SORTS_AGAIN && !REVERSE_RANKING
// Atomics on one counter take turns. So where a team is a subgroup, and a third of its keys seem to
// share a digit, votes rank those instead. Returns whether the team is ranked.
fn rank_in_crowded_team() -> bool {
  if lanes != 32u { return false; }
  var best = 0u;
  for (var i = 0u; i < 4u; i++) { // unroll
    let proposed = lane_read(item_digit(0u), i * 8u);
    let votes = lane_ballot(item_digit(1u % ITEMS) == proposed).x;
    best = max(best, countOneBits(votes) * RADIX + proposed);
  }
  // Whole rows of one digit, as sorted keys have, are served at once.
  if (best < 11u * RADIX) | (best >= 32u * RADIX) { return false; }

  let usual = best % RADIX;
  var count = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let digit = item_digit(i);
    let is_usual = digit == usual;
    let votes = lane_ballot(is_usual).x;
    let rank = atomicAdd(&staging[team_counters + select(digit, lane, is_usual)], u32(!is_usual));
    let voted_rank = count + countOneBits(votes & ((1u << lane) - 1u));
    ranks[i] = select(rank, voted_rank, is_usual) + digit * DIGIT_PLACE;
    count += countOneBits(votes);
  }
  if lane == 0u { atomicAdd(&staging[team_counters + usual], count); }
  return true;
}
#else
fn rank_in_crowded_team() -> bool { return false; }
#endif

// Ranks each key within its team and digit. REVERSE_RANKING is a test switch.
fn rank_in_teams() {
  if !team_has_keys() { return; }
  if rank_in_crowded_team() { return; }
  for (var turn = 0u; turn < ITEMS; turn++) { // unroll
    let i = select(turn, ITEMS - 1u - turn, REVERSE_RANKING);
    let digit = item_digit(i);
    ranks[i] = atomicAdd(&staging[team_counters + digit], 1u) + digit * DIGIT_PLACE;
  }
}

// Returns to thread d the tile's count of digit d.
fn sum_team_counters() -> u32 {
  var count = 0u;
  if thread < RADIX {
    for (var team = 0u; team < TEAMS; team++) { // unroll
      team_counts[team] = atomicLoad(&staging[team * RADIX + thread]);
      count += team_counts[team];
    }
  }
  return count;
}

// Turns each counter into the first slot of its team and digit. Returns the digit's start.
fn scan_team_counters(count: u32) -> u32 {
  let start = workgroup_scan(count).before;
  if thread < RADIX {
    var next = start;
    for (var turn = 0u; turn < TEAMS; turn++) { // unroll
      let team = select(turn, TEAMS - 1u - turn, REVERSE_RANKING);
      atomicStore(&staging[team * RADIX + thread], next);
      next += team_counts[team];
    }
  }
  workgroupBarrier();
  return start;
}

// Turns ranks within teams into slots. Leaves `staging` free.
fn finish_ranks() {
  if team_has_keys() {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      ranks[i] += atomicLoad(&staging[team_counters + ranked_digit(i)]);
    }
  }
  workgroupBarrier();
}

// Leaves the tokens in `staging`, sorted by digit, after a barrier.
fn place_tokens() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    var token = ranked_token(i);
#if TOKEN_HAS_NEXT_DIGIT
    token = token * 256u + next_digit(keys[i]);
#endif
    atomicStore(&staging[ranked_slot(i)], token);
  }
  workgroupBarrier();
}

// Whether `token`, in the thread's slot `item`, may follow the token before it.
fn follows_in_order(token: u32, item: u32) -> bool {
  let before = select(item * THREADS - 1u + thread, max(thread, 1u) - 1u, item == 0u);
  let previous = atomicLoad(&staging[before]);
#if KEY_IS_TOKEN
  return (ordered(previous) & sorted_bits) <= (ordered(token) & sorted_bits);
#else
  return previous <= token;
#endif
}

#if KEY_IS_TOKEN
// The input rises in the bits of earlier passes, so the tile must rise in those and the digit.
var<private> sorted_bits: u32;

// A key can tie with the padding in those bits, and must not be dropped.
fn padding_is_last() -> bool {
  var is_last = true;
#if !ONLY_FULL_TILES
  for (var at = tile_count + thread; at < TILE; at += THREADS) {
    is_last &= atomicLoad(&staging[at]) == padding();
  }
#endif
  return is_last;
}
#else
// Checks all slots, where the tokens have no other use: a thread reads a block of them once.
fn tokens_rise() -> bool {
  var previous = atomicLoad(&staging[max(thread * ITEMS, 1u) - 1u]);
  var rises = true;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let token = atomicLoad(&staging[thread * ITEMS + i]);
    rises &= previous <= token;
    previous = token;
  }
  return rises;
}
#endif
