// Ranking by one workgroup atomic for each key. It is stable only if a warp's atomics are served in
// position order. NVIDIA's are, but WebGPU does not promise it, so the order is checked. A tile that
// fails the check still has a key of the right digit in every slot.
//
// sort/rank/exact.wgsl describes the steps. The kernel defines MAY_VOTE.

#choose "sort/token"
#include "sort/parts/cooldown.wgsl"
#include "sort/parts/votes.wgsl"

const_assert RADIX <= THREADS && WARPS * WARP_WORDS <= COUNTER_WORDS;

var<workgroup> verdict: u32;
var<workgroup> disorder: atomic<u32>;
var<private> in_order: bool;                 // As far as this thread has checked.
var<private> warp_counts: array<u32, WARPS>; // Of digit `thread`.

// A long sort of floats alone has registers to spare, and spends them on gaps and on early tokens.
const BARE_FLOATS = FULL_TILES && IS_FLOAT && KEYS_IN_WORDS == 1u && !HAS_VALUES_OUT;

// Each warp has a counter in `staging` for each digit. A gap after every 32 keeps digits that end in zeros,
// as those of floats widened from halves do, off each other's banks.
const GAP = u32(BARE_FLOATS);
const WARP_WORDS = RADIX + RADIX / 32u * GAP;
fn warp_counters() -> u32 { return thread / 32u * WARP_WORDS; }
fn digit_counter(digit: u32) -> u32 { return digit + (digit >> 5u) * GAP; }

fn clear_warp_counters() {
  const_assert WARPS * WARP_WORDS <= 17u * THREADS;
  for (var i = 0u; i < 17u; i++) { // unroll
    if i * THREADS < WARPS * WARP_WORDS { atomicStore(&staging[slot(i)], 0u); }
  }
}

fn prepare_ranking() { read_cooldown(); }

// Each way to rank starts from these.
fn find_digits() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    ranks[i] = item_digit(i);
  }
}

fn rank_by_atomics(counters: u32, one: u32) {
  for (var turn = 0u; turn < ITEMS; turn++) { // unroll
    let i = select(turn, ITEMS - 1u - turn, REVERSE_RANKING);
    let digit = ranks[i];
    ranks[i] = atomicAdd(&staging[counters + digit_counter(digit)], one) + digit * DIGIT_PLACE;
  }
}

// Ranks each key within its warp and digit. By then the cooldown has arrived, and says whether to go
// on. `staging` must be free, and is free again if not.
fn start_ranking() -> bool {
  in_order = true;
  clear_warp_counters();
  workgroupBarrier();
  let counters = warp_counters();
  if warp_takes_part() {
    find_digits();
    // Given a constant, NVIDIA's compiler tests for lanes that all have one digit, as sorted keys do, and
    // serves those at once. Keys that are spread out do without that test.
    let crowd = find_crowd();
    if crowd.lanes == 32u {
      if !rank_one_digit(counters, crowd.digit) { rank_by_atomics(counters, 1u); }
    } else if crowd.lanes * 3u < 32u {
      rank_by_atomics(counters, 1u + afresh(0u) * thread);
    } else {
      rank_by_votes(counters, crowd.digit);
    }
  }
  if thread == 0u {
    verdict = u32(cooldown_is_over(tile_first == 0u) | REVERSE_RANKING);
    atomicStore(&disorder, 0u);
  }
  return workgroupUniformLoad(&verdict) != 0u;
}

fn count_digits() -> u32 {
  var count = 0u;
  if thread < RADIX {
    for (var warp = 0u; warp < WARPS; warp++) { // unroll
      warp_counts[warp] = atomicLoad(&staging[warp * WARP_WORDS + digit_counter(thread)]);
      count += warp_counts[warp];
    }
  }
  return count;
}

// Early tokens take the digits, and leave `ranks` with bare slots.
fn item_slot(item: u32) -> u32 { return select(ranked_slot(item), ranks[item], BARE_FLOATS); }

// Replaces the counters by the first slot of each warp and digit, without gaps, and adds that to the keys' `ranks`.
// Leaves `staging` free.
fn rank_keys(count: u32) -> u32 {
  let start = workgroup_scan(count).before;
  if thread < RADIX {
    var next = start - select(0u, thread * DIGIT_PLACE, BARE_FLOATS);
    for (var turn = 0u; turn < WARPS; turn++) { // unroll
      let warp = select(turn, WARPS - 1u - turn, REVERSE_RANKING);
      atomicStore(&staging[warp * WARP_WORDS + thread], next);
      next += warp_counts[warp];
    }
  }
  workgroupBarrier();
  let counters = warp_counters();
  if warp_takes_part() {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if BARE_FLOATS { tokens[i] = ranked_token(i); }
      ranks[i] += atomicLoad(&staging[counters + ranked_digit(i)]);
    }
  }
  workgroupBarrier();
  return start;
}

fn place_tokens() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[item_slot(i)], select(ranked_token(i), tokens[i], BARE_FLOATS));
  }
  workgroupBarrier();
  in_order &= start_order_check();
}

fn take_token(item: u32) -> u32 {
  let token = atomicLoad(&staging[item * THREADS + thread]);
  let before = select(item * THREADS - 1u + thread, max(thread, 1u) - 1u, item == 0u);
  in_order &= may_follow(atomicLoad(&staging[before]), token);
  return token;
}

// The tokens must still be checked. A thread takes neighbouring slots, and so reads each once.
fn skip_tokens() {
  var previous = atomicLoad(&staging[max(thread * ITEMS, 1u) - 1u]);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let token = atomicLoad(&staging[thread * ITEMS + i]);
    in_order &= may_follow(previous, token);
    previous = token;
  }
}

fn stage(item: u32, word: u32) { atomicStore(&staging[item_slot(item)], word); }
fn staged(item: u32) -> u32 { return atomicLoad(&staging[item * THREADS + thread]); }

// Leaves `staging` free.
fn ranking_holds() -> bool {
  if !in_order { atomicStore(&disorder, 1u); }
  workgroupBarrier();
  if thread == 0u {
    verdict = 1u - atomicLoad(&disorder);
    if verdict == 0u { start_cooldown(); }
  }
  return workgroupUniformLoad(&verdict) != 0u;
}
