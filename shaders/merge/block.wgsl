// Sorts each tile of `keys` stably: a thread's own keys in registers, and then by merges of ever more
// threads' keys.

#include "merge/parts/outputs.wgsl"

fn is_in_place() -> bool { return params.in_place != 0u; }

#if HAS_VALUES
fn value_word(index: u32, w: u32) -> u32 { return values_load_word(index, w); }
#endif

// Odd-even transposition, which exchanges only neighbours and so is stable.
fn sort_own_keys(length: u32) {
  for (var round = 0u; round < ITEMS; round++) { // unroll
    for (var pair = 0u; pair < ITEM_PAIRS; pair++) { // unroll
      let k = 2u * pair + round % 2u;
      let two = array(keys[k], keys[k + 1u]);
      let places = vec2u(origins[k], origins[k + 1u]);
      let swaps = goes_before(two[1], two[0]) & (blocked(k + 1u) < length);
      for (var w = 0u; w < KEY_SIZE; w++) { // unroll
        keys[k][w] = select(two[0][w], two[1][w], swaps);
        keys[k + 1u][w] = select(two[1][w], two[0][w], swaps);
      }
      origins[k] = select(places.x, places.y, swaps);
      origins[k + 1u] = select(places.y, places.x, swaps);
    }
  }
}

// Merges the runs of so many threads in pairs.
fn merge_runs(threads: u32, length: u32) {
  let bounds = min(((thread & ~(2u * threads - 1u)) + vec3u(0u, 1u, 2u) * threads) * ITEMS, vec3u(length));
  stage_keys();
  let places = merge_staged(Pair(bounds.x, bounds.y, bounds.z), min(blocked(0u), length), threads * ITEMS);
  if HAS_OUTPUT_VALUES {
    stage_origins();
    for (var k = 0u; k < ITEMS; k++) { // unroll
      origins[k] = staged[min(places[k], TILE - 1u)];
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
  for (var threads = 1u; threads * ITEMS < length; threads *= 2u) { merge_runs(threads, length); }
  store_keys(first, length);
  store_values(first, length, length, vec2u(first));
}
