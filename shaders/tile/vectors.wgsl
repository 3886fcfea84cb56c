// What the modules of tile/fold that scan every element share. They supply `vector_start`.

#include "subgroup/scan.wgsl"
#include "tile/load.wgsl"

#if SEGMENTED && !INPUT_IS_SUMS
#choose "tile/heads"

var<workgroup> last_head_in_tile: atomic<u32>;

fn load_vectors(tile: u32) {
  var heads = array<u32, ROWS>();
  for (var row = 0u; row < ROWS; row++) { // unroll
    heads[row] = head_bits(vector_start(tile, row), VECTOR);
  }
#if ONLY_TOTAL
  // Nothing before the last head reaches the total, so short segments are hardly read.
  var last_head = 0u;
  for (var row = 0u; row < ROWS; row++) { // unroll
    if heads[row] != 0u { last_head = vector_start(tile, row); }
  }
  if thread == 0u { atomicStore(&last_head_in_tile, 0u); }
  workgroupBarrier();
  if last_head != 0u { atomicMax(&last_head_in_tile, last_head); }
  workgroupBarrier();
  load_tile_from(tile, atomicLoad(&last_head_in_tile));
#else
  load_tile(tile);
#endif
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < VECTOR; i++) { // unroll
      items[row][i].heads = (heads[row] >> i) & 1u;
    }
  }
}
#else
fn load_vectors(tile: u32) { load_tile(tile); }
#endif

// Scans a vector of `items`, EXCLUSIVE or not, and returns its total.
fn scan_vector(row: u32) -> Sum {
  var sum = empty_sum();
  for (var i = 0u; i < VECTOR; i++) { // unroll
    let before = sum;
    if i == 0u { sum = items[row][i]; } else { sum = join(sum, items[row][i]); }
    if EXCLUSIVE { items[row][i] = before; } else { items[row][i] = sum; }
  }
  return sum;
}

#if MONOTONE
#include "tile/monotone.wgsl"
#else
fn sealed(sum: Sum) -> Sum { return sum; }
#endif

fn carry_into_vector(carry: Sum, row: u32) {
  for (var i = 0u; i < VECTOR; i++) { // unroll
    items[row][i] = join(carry, sealed(items[row][i]));
  }
}
