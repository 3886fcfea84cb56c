// Scans every element of a tile, in registers. A subgroup's vectors interleave, so that its loads
// coalesce, and its rows follow one another. Without subgroups, all of a thread's elements are
// neighbours.
//
// Each file of this folder defines `scan_tile(tile)`. It loads the tile, and returns its total and
// what comes before the thread's `items`.

#include "tile/vectors.wgsl"
#include "workgroup/scan.wgsl"

fn vector_start(tile: u32, row: u32) -> u32 {
  return tile * TILE + ((subgroup * ROWS + row) * lanes + lane) * VECTOR;
}

// Leaves in `items` the scan of the subgroup's part.
fn scan_tile(tile: u32) -> Scanned {
  load_vectors(tile);
  var rows_above = empty_sum();
  for (var row = 0u; row < ROWS; row++) { // unroll
    let scanned = after(rows_above, subgroup_scan(scan_vector(row)));
    carry_into_vector(scanned.before, row);
    rows_above = scanned.total;
  }
  return scan_subgroup_totals(rows_above);
}
