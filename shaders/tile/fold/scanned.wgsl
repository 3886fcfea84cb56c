// Scans every element of a tile, in registers. A subgroup's vectors interleave, so that its loads
// coalesce, and its rows follow one another. Without subgroups, all of a thread's elements are
// neighbours.
//
// Each file of this folder defines `scan_tile(tile)`. It loads the tile, and returns its total and
// what comes before the thread's `items`.

#include "tile/load.wgsl"
#include "workgroup/scan.wgsl"

fn vector_start(tile: u32, row: u32) -> u32 {
  return tile * TILE + ((subgroup * ROWS + row) * lanes + lane) * VECTOR;
}

#if SEGMENTED && !INPUT_IS_SUMS
#choose "tile/heads"

fn mark_heads(tile: u32) {
  for (var row = 0u; row < ROWS; row++) { // unroll
    let heads = head_bits(vector_start(tile, row), VECTOR);
    for (var i = 0u; i < VECTOR; i++) { // unroll
      items[row][i].heads = (heads >> i) & 1u;
    }
  }
}
#else
fn mark_heads(tile: u32) {}
#endif

// Leaves in `items` the scan of the subgroup's part, EXCLUSIVE or not. Returns what comes before
// that part in the tile, and the tile's total.
fn scan_tile(tile: u32) -> Scanned {
  load_tile(tile);
  mark_heads(tile);
  var rows_above = empty_sum();
  for (var row = 0u; row < ROWS; row++) { // unroll
    var sums = items[row];
    for (var i = 0u; i < VECTOR; i++) { // unroll
      if i != 0u { sums[i] = join(sums[max(i, 1u) - 1u], sums[i]); }
    }
    let scanned = subgroup_scan(sums[VECTOR - 1u]);
    let before = join(rows_above, scanned.before);
    var previous = before;
    for (var i = 0u; i < VECTOR; i++) { // unroll
      let inclusive = join(before, sums[i]);
      if EXCLUSIVE { items[row][i] = previous; } else { items[row][i] = inclusive; }
      previous = inclusive;
    }
    rows_above = join(rows_above, scanned.total);
  }
  return scan_subgroup_totals(rows_above);
}
