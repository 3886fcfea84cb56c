// Only the total, of a tile with heads. Each thread folds neighbouring vectors, most of which are before the
// last head and so are not loaded.

#include "tile/vectors.wgsl"
#include "workgroup/scan.wgsl"

fn vector_start(tile: u32, row: u32) -> u32 { return tile * TILE + (thread * ROWS + row) * VECTOR; }

fn scan_tile(tile: u32) -> Scanned {
  load_vectors(tile);
  var sum = empty_sum();
  for (var row = 0u; row < ROWS; row++) { // unroll
    sum = join(sum, scan_vector(row));
  }
  return workgroup_scan(sum);
}
