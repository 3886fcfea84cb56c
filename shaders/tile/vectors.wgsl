// What the modules of tile/fold that scan every element share. They supply `vector_start`.

#include "subgroup/scan.wgsl"
#include "tile/load.wgsl"

#if SEGMENTED && !INPUT_IS_SUMS
#choose "tile/heads"

var<workgroup> last_head_in_tile: atomic<u32>;
var<private> past_last_head: u32; // One more than the start of its vector, or zero.
var<private> head_items: u32; // A bit for each.
const_assert ITEMS <= 32u;

fn heads_in_row(row: u32) -> u32 { return (head_items >> (row * VECTOR)) % (1u << VECTOR); }

fn load_vectors(tile: u32) {
  head_items = thread_heads(tile);
#if ONLY_TOTAL
  // Nothing before the last head reaches the total, so short segments are hardly read.
  if thread == 0u { atomicStore(&last_head_in_tile, 0u); }
  workgroupBarrier();
  if head_items != 0u { atomicMax(&last_head_in_tile, vector_start(tile, firstLeadingBit(head_items) / VECTOR) + 1u); }
  workgroupBarrier();
  past_last_head = atomicLoad(&last_head_in_tile);
  load_tile_from(tile, max(past_last_head, 1u) - 1u);
#else
  load_tile(tile);
#endif
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < VECTOR; i++) { // unroll
      items[row][i].heads = (heads_in_row(row) >> i) & 1u;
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
