// Ranking by one workgroup atomic for each key. It is stable only if a team's atomics are served in
// position order. NVIDIA's are, but WebGPU does not promise it, so the result must be checked.

#include "workgroup/scan.wgsl"
#include "tile/radix_tile.wgsl"

const_assert RADIX <= THREADS;

// Where a digit takes several instructions to find, it rides above the rank until it is placed.
const CARRIES_DIGIT = FLOAT_KEYS || WIDE_KEYS || SORTS_AGAIN;

fn team_counter(digit: u32) -> u32 { return thread / 32u * RADIX + digit; }
fn ranked_digit(item: u32) -> u32 {
  return select(item_digit(item), ranks[item] >> 16u, CARRIES_DIGIT);
}

// REVERSE_RANKING is a test switch.
fn in_turn(index: u32, count: u32) -> u32 {
  return select(index, count - 1u - index, REVERSE_RANKING);
}

// Needs a barrier before `count_digits`.
fn clear_team_counters() {
  for (var i = 0u; i < 16u; i++) { // unroll
    if i * 32u < RADIX { atomicStore(&staging[slot(i)], 0u); }
  }
}

// Ranks each key within its team and digit. Returns to thread d the tile's count of digit d.
fn count_digits() -> u32 {
  for (var turn = 0u; turn < ITEMS; turn++) { // unroll
    let i = in_turn(turn, ITEMS);
    let digit = item_digit(i);
    ranks[i] = atomicAdd(&staging[team_counter(digit)], 1u) +
               select(0u, digit << 16u, CARRIES_DIGIT);
  }
  workgroupBarrier();
  var count = 0u;
  if thread < RADIX {
    for (var team = 0u; team < TEAMS; team++) { // unroll
      count += atomicLoad(&staging[team * RADIX + thread]);
    }
  }
  return count;
}

// Turns each counter into the first slot of its team and digit. Returns the digit's start.
fn scan_team_counters(count: u32) -> u32 {
  let start = workgroup_scan(count).before;
  if thread < RADIX {
    var counts = array<u32, TEAMS>();
    for (var team = 0u; team < TEAMS; team++) { // unroll
      counts[team] = atomicLoad(&staging[team * RADIX + thread]);
    }
    var next = start;
    for (var turn = 0u; turn < TEAMS; turn++) { // unroll
      let team = in_turn(turn, TEAMS);
      atomicStore(&staging[team * RADIX + thread], next);
      next += counts[team];
    }
  }
  workgroupBarrier();
  return start;
}

// Turns ranks within teams into slots. Leaves `staging` free.
fn finish_ranks() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    ranks[i] += atomicLoad(&staging[team_counter(ranked_digit(i))]);
    if SORTS_AGAIN { ranks[i] &= 0xffffu; }
  }
  workgroupBarrier();
}

// Leaves the tokens in `staging`, sorted by digit, after a barrier.
fn place_tokens() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    var token = make_token(i);
    if CARRIES_DIGIT {
      token = (ranks[i] & 0xffff0000u) | position(i);
      ranks[i] &= 0xffffu;
    }
    atomicStore(&staging[ranks[i]], token);
  }
  workgroupBarrier();
}

// Whether `token`, in slot `at`, may follow the token before it.
fn follows_in_order(token: u32, at: u32) -> bool {
  let previous = atomicLoad(&staging[max(at, 1u) - 1u]);
#if KEY_IS_TOKEN
  // The input rises in the bits below the digit, so the tile must rise in those and the digit.
  let bits = (digit_mask << digit_shift) | ((1u << digit_shift) - 1u);
  return (ordered(previous) & bits) <= (ordered(token) & bits);
#else
  return previous <= token;
#endif
}

// A key that is its own token can tie with the padding in those bits, and must not be dropped.
fn padding_is_last() -> bool {
  var is_last = true;
#if KEY_IS_TOKEN
  for (var at = tile_count + thread; !known_full & (at < TILE); at += THREADS) {
    is_last &= atomicLoad(&staging[at]) == padding();
  }
#endif
  return is_last;
}
