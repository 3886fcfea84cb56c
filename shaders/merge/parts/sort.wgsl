// A stable merge sort of the first `length` of the threads' blocked `keys`, which also sets their `origins`:
//
//     sort_own_keys(length); merge_runs(1u, length); merge_runs(2u, length); ...

#include "merge/parts/staged.wgsl"

// Odd-even transposition, which exchanges only neighbours and so is stable. ITEMS must be odd.
fn sort_own_keys(length: u32) {
  for (var k = 0u; k < ITEMS; k++) { // unroll
    origins[k] = blocked(k);
  }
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

// The two runs, of so many threads each, that this thread helps to merge.
fn pair_of_runs(threads: u32, length: u32) -> Pair {
  let bounds = min(((thread & ~(2u * threads - 1u)) + vec3u(0u, 1u, 2u) * threads) * ITEMS, vec3u(length));
  return Pair(bounds.x, bounds.y, bounds.z);
}

// Moves a word of each key after it, from the places that the keys had.
fn follow_keys(words: array<u32, ITEMS>, places: array<u32, ITEMS>) -> array<u32, ITEMS> {
  var moved = array<u32, ITEMS>();
  stage_words(words);
  for (var k = 0u; k < ITEMS; k++) { // unroll
    moved[k] = staged[word_of(places[k])];
  }
  return moved;
}

fn merge_runs(threads: u32, length: u32) {
  let pair = pair_of_runs(threads, length);
  stage_keys();
  let places = merge_staged(pair, min(blocked(0u), length), threads * ITEMS);
  if HAS_OUTPUT_VALUES { origins = follow_keys(origins, places); }
}
