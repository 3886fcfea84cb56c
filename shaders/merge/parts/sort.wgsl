// The steps of a stable merge sort of the first `length` of the threads' blocked `keys`. Each thread sorts its own,
// and then runs of 1, 2, 4 and more threads are merged.

#include "merge/parts/staged.wgsl"

fn swap_if(low: u32, high: u32, swaps: bool) {
  let two = array(keys[low], keys[high]);
  let places = vec2u(origins[low], origins[high]);
  for (var w = 0u; w < KEY_SIZE; w++) { // unroll
    keys[low][w] = select(two[0][w], two[1][w], swaps);
    keys[high][w] = select(two[1][w], two[0][w], swaps);
  }
  origins[low] = select(places.x, places.y, swaps);
  origins[high] = select(places.y, places.x, swaps);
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

// Returns the places that the thread's keys had.
fn merge_runs(threads: u32, length: u32) -> array<u32, ITEMS> {
  let pair = pair_of_runs(threads, length);
  stage_keys();
  return merge_staged(pair, min(blocked(0u), length), threads * ITEMS);
}
