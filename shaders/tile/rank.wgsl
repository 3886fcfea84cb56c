// Sorts a tile's tokens by the current digit. With the port `memo`, ranking by atomics is tried
// first, and checked as the tokens are taken. A tile that fails is ranked again, exactly:
//
//     consult_memo();
//     if may_try_atomics() {
//       rank_by_atomics(); place_tokens(); take_token() of every slot;
//       if !must_repair() { done }
//     }
//     rank_exactly(); take_token() of every slot;
//
// The kernel defines `counted(count)`, which gets thread d's count of digit d as early as it is
// known. A tile that fails its check still has the right digit in every slot.

#include "tile/rank_exact.wgsl"

#if HAS_MEMO
#include "tile/rank_atomic.wgsl"
#include "tile/trust.wgsl"

var<workgroup> trusted: u32;
var<workgroup> disorder: atomic<u32>;
var<private> in_order: bool;

// `staging` must be free.
fn may_try_atomics() -> bool {
  in_order = true;
  clear_team_counters();
  if thread == 0u {
    trusted = u32(trusts_atomics(tile_first == 0u) | REVERSE_RANKING);
    atomicStore(&disorder, 0u);
  }
  return workgroupUniformLoad(&trusted) != 0u;
}

// Leaves `staging` free.
fn must_repair() -> bool {
  if !(in_order & padding_is_last()) { atomicStore(&disorder, 1u); }
  workgroupBarrier();
  if thread == 0u {
    trusted = 1u - atomicLoad(&disorder);
    if trusted == 0u { distrust_atomics(); }
  }
  return workgroupUniformLoad(&trusted) == 0u;
}

// Takes `keys` and sets `ranks`. The team counters must be clear; `staging` is free afterwards.
fn rank_by_atomics() -> DigitRun {
  by_atomics = true;
  let count = count_digits();
  counted(count);
  let start = scan_team_counters(count);
  finish_ranks();
  return DigitRun(start, count);
}
#endif

// Takes `keys` and leaves their tokens in `staging`, by slot, after a barrier.
fn rank_exactly() -> DigitRun {
  by_atomics = false;
  sort_tokens_exactly();
  let digit_run = find_digit_run();
  counted(digit_run.count);
  return digit_run;
}

fn take_token(at: u32) -> u32 {
  let token = atomicLoad(&staging[at]);
#if HAS_MEMO
  if by_atomics { in_order &= follows_in_order(token, at); }
#endif
  return token;
}

#if !KEY_IS_TOKEN
// The slots that a thread takes: those of its own positions, if they are to be sorted again.
fn held_slot(item: u32) -> u32 { return select(slot(item), position(item), SORTS_AGAIN); }

fn take_tokens() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tokens[i] = take_token(held_slot(i));
  }
}

// Moving a word of each key from its position to its slot is: `stage`, barrier, `staged`. Ranking
// by atomics knows where each key goes, and exact ranking where each came from.
fn stage(item: u32, word: u32) {
  atomicStore(&staging[select(position(item), ranks[item], by_atomics)], word);
}

fn staged(item: u32) -> u32 {
  return atomicLoad(&staging[select(tokens[item] & 0xffffu, held_slot(item), by_atomics)]);
}
#endif
