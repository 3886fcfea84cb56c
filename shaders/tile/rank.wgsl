// Sorts a tile's tokens by the current digit. With the port `memo`, ranking by atomics is tried
// first, and checked. A tile that fails is ranked again, exactly:
//
//     consult_memo();
//     if count_if_trusted() {
//       rank_by_atomics(); place_tokens(); tokens_rise(), or take_token() of every slot;
//       if !must_repair() { done }
//     }
//     stage_tokens(); rank_exactly();
//
// The kernel defines `counted(count)`, to which ranking by atomics gives thread d's count of digit
// d as early as it is known. A tile that fails its check still has the right digit in every slot.

#include "tile/rank_exact.wgsl"

#if HAS_MEMO
#include "tile/rank_atomic.wgsl"
#include "tile/trust.wgsl"

var<workgroup> trusted: u32;
var<workgroup> disorder: atomic<u32>;
var<private> in_order: bool;

// Ranks `keys` within their teams, and then says whether to go on: by now the memo has answered.
// `staging` must be free, and is free again if not.
fn count_if_trusted() -> bool {
  in_order = true;
  clear_team_counters();
  workgroupBarrier();
  rank_in_teams();
  if thread == 0u {
    trusted = u32(trusts_atomics(tile_first == 0u) | REVERSE_RANKING);
    atomicStore(&disorder, 0u);
  }
  return workgroupUniformLoad(&trusted) != 0u;
}

// Sets `ranks`, and leaves `staging` free.
fn rank_by_atomics() -> DigitRun {
  let count = sum_team_counters();
  counted(count);
  let start = scan_team_counters(count);
  finish_ranks();
  return DigitRun(start, count);
}

// Leaves `staging` free.
fn must_repair() -> bool {
  if !in_order { atomicStore(&disorder, 1u); }
  workgroupBarrier();
  if thread == 0u {
    trusted = 1u - atomicLoad(&disorder);
    if trusted == 0u { distrust_atomics(); }
  }
  return workgroupUniformLoad(&trusted) == 0u;
}
#endif

// Leaves the staged tokens in `staging`, by slot, after a barrier.
fn rank_exactly() -> DigitRun {
  sort_tokens_exactly();
  return find_digit_run();
}

fn take_token(item: u32) -> u32 {
  let token = atomicLoad(&staging[item * THREADS + thread]);
#if HAS_MEMO
  in_order &= follows_in_order(token, item);
#endif
  return token;
}
