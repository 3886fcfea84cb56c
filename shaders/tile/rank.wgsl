// Sorts a tile's tokens by the current digit, stably. With the port `memo` it tries atomics first,
// and repairs a tile that fails the check by ranking it again exactly.
//
// The kernel defines `counted(count)`, which gets thread d's count of digit d as early as it is
// known, and `keys_after_repair()`, which may reload `keys` to spare their registers meanwhile.

#include "tile/rank_exact.wgsl"

// Which slots a thread ends up with: `slot` to write them out, `position` to sort them again.
fn held_slot(item: u32) -> u32 { return select(slot(item), position(item), SORTS_AGAIN); }

#if HAS_MEMO
#include "tile/rank_atomic.wgsl"
#include "tile/trust.wgsl"

var<workgroup> trusted: u32;
var<workgroup> disorder: atomic<u32>;
var<workgroup> stable: u32;

fn take_tokens_if_stable() -> bool {
  var in_order = true;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tokens[i] = atomicLoad(&staging[held_slot(i)]);
    in_order &= follows_in_order(tokens[i], held_slot(i));
  }
  if !in_order { atomicStore(&disorder, 1u); }
  workgroupBarrier();
  if thread == 0u { stable = 1u - atomicLoad(&disorder); }
  return workgroupUniformLoad(&stable) != 0u;
}
#endif

// Takes `keys` and leaves `tokens` by slot. `staging` must be free, and is free again afterwards.
fn rank_tile() -> DigitRun {
#if HAS_MEMO
  clear_team_counters();
  if thread == 0u {
    trusted = u32(trusts_atomics(tile_first == 0u) | REVERSE_RANKING);
    atomicStore(&disorder, 0u);
  }
  if workgroupUniformLoad(&trusted) != 0u {
    let count = count_digits();
    counted(count);
    let start = place_tokens(count);
    if take_tokens_if_stable() { return DigitRun(start, count); }
    if thread == 0u { distrust_atomics(); }
#if KEY_IS_TOKEN
    keys_after_repair();
#endif
  }
#endif
  sort_tokens_exactly();
  let digit_run = find_digit_run();
  counted(digit_run.count);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tokens[i] = atomicLoad(&staging[held_slot(i)]);
  }
#if HAS_MEMO && !KEY_IS_TOKEN
  keys_after_repair();
#endif
  workgroupBarrier();
  return digit_run;
}
