// `compare_keys(tile)` has a bit for each of a thread's ITEMS `keys` that starts a run. They are KEY_ROWS
// vectors of KEY_VECTOR neighbours, which the including file places by `key_start(tile, row)`.

#include "value/key.wgsl"

alias KeyVector = array<array<u32, KEYS_WORDS>, KEY_VECTOR>;

fn compare_keys(tile: u32) -> u32 {
  // Loads past the end repeat the last key, so that they need no branch.
  let last = max(work.count, 1u) - 1u;
  var vectors = array<KeyVector, KEY_ROWS>();
  if (tile + 1u) * THREADS * ITEMS <= work.count {
    for (var row = 0u; row < KEY_ROWS; row++) { // unroll
      vectors[row] = keys_read_vector(key_start(tile, row));
    }
  } else {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      vectors[i / KEY_VECTOR][i % KEY_VECTOR] = keys_read(min(key_start(tile, i / KEY_VECTOR) + i % KEY_VECTOR, last));
    }
  }
  var bits = 0u;
  for (var row = 0u; row < KEY_ROWS; row++) { // unroll
    var previous = unflipped(key_unpack(keys_read(min(max(key_start(tile, row), 1u) - 1u, last))));
    for (var i = 0u; i < KEY_VECTOR; i++) { // unroll
      let key = unflipped(key_unpack(vectors[row][i]));
      if any(key != previous) { bits |= 1u << (row * KEY_VECTOR + i); }
      previous = key;
    }
  }
  return bits | u32((key_start(tile, 0u) == 0u) & (work.count != 0u));
}
