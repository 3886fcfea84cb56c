// Finds which of a tile's `keys` start a run, and gives each thread a bit for each of ITEMS
// neighbours. So that loads coalesce, a thread compares KEY_ROWS vectors that lie apart, and the
// results change hands in workgroup memory.

#include "value/key.wgsl"

alias KeyVector = array<array<u32, KEYS_WORDS>, KEY_VECTOR>;

const VECTOR_GROUPS = THREADS / KEY_ROWS;
var<workgroup> compared: array<array<u32, KEY_ROWS + 1u>, VECTOR_GROUPS>; // Gaps spare the banks.

fn key_start(tile: u32, row: u32) -> u32 { return tile * THREADS * ITEMS + (row * THREADS + thread) * KEY_VECTOR; }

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

// Two calls need a barrier between them.
fn find_run_starts(tile: u32) -> u32 {
  compared[thread / KEY_ROWS][thread % KEY_ROWS] = compare_keys(tile);
  workgroupBarrier();
  var bits = 0u;
  for (var i = 0u; i < KEY_ROWS; i++) { // unroll
    let from_row = compared[thread % VECTOR_GROUPS][i] >> (thread / VECTOR_GROUPS * KEY_VECTOR);
    bits |= (from_row % (1u << KEY_VECTOR)) << (i * KEY_VECTOR);
  }
  return bits;
}
