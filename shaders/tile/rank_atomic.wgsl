// Ranking by one workgroup atomic for each key. It is stable only if a team's atomics are served in
// position order. NVIDIA's are, but WebGPU does not promise it, so the result is checked.

#include "workgroup/scan.wgsl"
#include "tile/radix_tile.wgsl"

const_assert RADIX <= THREADS;

fn team_counter(token: u32) -> u32 { return thread / 32u * RADIX + token_digit(token); }

// REVERSE_RANKING is a test switch.
fn in_turn(index: u32, count: u32) -> u32 {
  return select(index, count - 1u - index, REVERSE_RANKING);
}

// Needs a barrier before `count_digits`.
fn clear_team_counters() {
  for (var i = 0u; i < 8u; i++) { // unroll
    if i * 32u < RADIX { atomicStore(&staging[i * THREADS + thread], 0u); }
  }
}

// Ranks are kept in the tokens' low halves, in place of the positions, to save registers.
#if KEY_IS_TOKEN
var<private> ranks: array<u32, ITEMS>;

fn set_rank(item: u32, token: u32, rank: u32) {
  tokens[item] = token;
  ranks[item] = rank;
}

fn add_to_rank(item: u32, amount: u32) { ranks[item] += amount; }
fn place(item: u32) { atomicStore(&staging[ranks[item]], tokens[item]); }
#else
fn set_rank(item: u32, token: u32, rank: u32) { tokens[item] = (token & 0xffff0000u) | rank; }
fn add_to_rank(item: u32, amount: u32) { tokens[item] += amount; }

fn place(item: u32) {
  atomicStore(&staging[tokens[item] & 0xffffu], (tokens[item] & 0xffff0000u) | position(item));
}
#endif

// Ranks each key within its team and digit. Returns to thread d the tile's count of digit d.
fn count_digits() -> u32 {
  for (var turn = 0u; turn < ITEMS; turn++) { // unroll
    let i = in_turn(turn, ITEMS);
    let token = make_token(i);
    set_rank(i, token, atomicAdd(&staging[team_counter(token)], 1u));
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

// Leaves the tokens in `staging`, sorted by digit, after a barrier. Returns the digit's start.
fn place_tokens(count: u32) -> u32 {
  let start = workgroup_scan(count).before;
  if thread < RADIX {
    var next = start;
    for (var team = 0u; team < TEAMS; team++) { // unroll
      next += atomicExchange(&staging[in_turn(team, TEAMS) * RADIX + thread], next);
    }
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    add_to_rank(i, atomicLoad(&staging[team_counter(tokens[i])]));
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    place(i);
  }
  workgroupBarrier();
  return start;
}

// Whether `token`, in `at`, may follow the token before it.
fn follows_in_order(token: u32, at: u32) -> bool {
  let previous = atomicLoad(&staging[max(at, 1u) - 1u]);
#if KEY_IS_TOKEN
  // The input rises in the bits below the digit, so the tile must rise in those and the digit. A
  // key that ties with the padding there must still not change places with it.
  let sorted_bits = (digit_mask << digit_shift) | ((1u << digit_shift) - 1u);
  return ((previous & sorted_bits) <= (token & sorted_bits)) & ((at < tile_count) | (token == PADDING));
#else
  return previous <= token;
#endif
}
