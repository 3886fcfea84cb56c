// Merges lists of a tile in workgroup memory, ITEMS outputs a thread. The kernel defines `Words`, a key,
// and `goes_before(a, b)`.

#include "merge/parts/pair.wgsl"

// Threads that store neighbouring outputs use different banks if ITEMS is odd. Otherwise a gap after every
// 32 words spreads them, and fully so for a power of two.
const GAP = 1u - ITEMS % 2u;
const ROW = TILE + TILE / 32u * GAP;
var<workgroup> staged: array<u32, ROW * KEY_SIZE>;
var<private> keys: array<Words, ITEMS>;
var<private> origins: array<u32, ITEMS>; // Where each came from.

// A place past the tile stands for some other.
fn word_of(place: u32) -> u32 { return min(place + (place >> 5u) * GAP, ROW - 1u); }

fn stage(place: u32, key: Words) {
  for (var w = 0u; w < KEY_SIZE; w++) { // unroll
    staged[w * ROW + word_of(place)] = key[w];
  }
}

fn staged_key(place: u32) -> Words {
  var key = Words();
  for (var w = 0u; w < KEY_SIZE; w++) { // unroll
    key[w] = staged[w * ROW + word_of(place)];
  }
  return key;
}

// Keys are loaded and stored striped, and merged blocked.
fn striped(row: u32) -> u32 { return row * THREADS + thread; }
fn blocked(k: u32) -> u32 { return thread * ITEMS + k; }

fn stage_striped() {
  for (var row = 0u; row < ITEMS; row++) { // unroll
    stage(striped(row), keys[row]);
  }
  workgroupBarrier();
}

fn stage_keys() {
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unroll
    stage(blocked(k), keys[k]);
  }
  workgroupBarrier();
}

fn stage_words(words: array<u32, ITEMS>) {
  workgroupBarrier();
  for (var k = 0u; k < ITEMS; k++) { // unroll
    staged[word_of(blocked(k))] = words[k];
  }
  workgroupBarrier();
}

// A bisection by fixed steps, which takes half the instructions. The pair's shorter list has at most `shorter`
// keys, which is TILE over a power of two. The last steps are always needed, and have no branch.
fn staged_cut(pair: Pair, position: u32, shorter: u32) -> u32 {
  let bounds = cut_bounds(pair, position);
  var cut = bounds.x;
  for (var i = 0u; i < SEARCH_STEPS; i++) { // unroll
    let span = TILE >> (i + 1u);
    if (span <= ITEMS) | (span <= shorter) {
      let probe = min(cut + (span + 1u) / 2u, bounds.y);
      let second = staged_key(second_cut(pair, position, probe));
      cut = select(probe, cut, goes_before(second, staged_key(probe - 1u)));
    }
  }
  return cut;
}

// Puts the pair's outputs from `position` on in `keys`, and returns the places that they had. Those
// past its end are other staged keys.
fn merge_staged(pair: Pair, position: u32, shorter: u32) -> array<u32, ITEMS> {
  var first = staged_cut(pair, position, shorter);
  var second = second_cut(pair, position, first);
  var first_head = staged_key(first);
  var second_head = staged_key(second);
  var places = array<u32, ITEMS>();
  for (var k = 0u; k < ITEMS; k++) { // unroll
    let takes_second = (second < pair.end) & ((first >= pair.middle) | goes_before(second_head, first_head));
    places[k] = select(first, second, takes_second);
    first = select(places[k] + 1u, first, takes_second);
    second = select(second, places[k] + 1u, takes_second);
    let next = staged_key(places[k] + 1u);
    for (var w = 0u; w < KEY_SIZE; w++) { // unroll
      keys[k][w] = select(first_head[w], second_head[w], takes_second);
      first_head[w] = select(next[w], first_head[w], takes_second);
      second_head[w] = select(second_head[w], next[w], takes_second);
    }
  }
  return places;
}
