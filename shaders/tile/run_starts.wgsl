// Finds which of a tile's `keys` start a run, and gives each thread a bit for each of ITEMS
// neighbours. So that loads coalesce, a thread compares KEY_ROWS vectors that lie apart, and the
// results change hands in workgroup memory.

#include "tile/key_changes.wgsl"

const VECTOR_GROUPS = THREADS / KEY_ROWS;
var<workgroup> compared: array<array<u32, KEY_ROWS + 1u>, VECTOR_GROUPS>; // Gaps spare the banks.

fn key_start(tile: u32, row: u32) -> u32 { return tile * THREADS * ITEMS + (row * THREADS + thread) * KEY_VECTOR; }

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
