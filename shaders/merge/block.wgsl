// Sorts each tile of `keys` stably: a thread's own keys in registers, and then by merges of ever more
// threads' keys.

#include "merge/parts/outputs.wgsl"
#include "merge/parts/sort.wgsl"

fn is_in_place() -> bool { return params.in_place != 0u; }

#if HAS_VALUES
fn value_word(index: u32, w: u32) -> u32 { return values_load_word(index, w); }
#endif

// Odd-even transposition, which exchanges only neighbours and so is stable. ITEMS must be odd.
fn sort_own_keys(length: u32) {
  for (var round = 0u; round < ITEMS; round++) { // unroll
    for (var pair = 0u; pair < ITEM_PAIRS; pair++) { // unroll
      let k = 2u * pair + round % 2u;
      swap_if(k, k + 1u, goes_before(keys[k + 1u], keys[k]) & (blocked(k + 1u) < length));
    }
  }
}

fn run(tile: u32) {
  let first = tile * TILE;
  let length = min(work.count - first, TILE);
  for (var row = 0u; row < ITEMS; row++) { // unroll
    keys[row] = keys_read(first + min(striped(row), length - 1u));
  }
  stage_striped();
  if is_in_place() { storageBarrier(); }
  for (var k = 0u; k < ITEMS; k++) { // unroll
    keys[k] = staged_key(blocked(k));
    origins[k] = blocked(k);
  }
  sort_own_keys(length);
  for (var threads = 1u; threads * ITEMS < length; threads *= 2u) {
    let places = merge_runs(threads, length);
    if HAS_OUTPUT_VALUES { origins = follow_keys(origins, places); }
  }
  store_keys(first, length);
  store_values(first, length, length, vec2u(first));
}
