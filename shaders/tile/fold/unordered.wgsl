// Only the total, under a monoid that commutes. Each thread folds its own elements first.

#include "tile/striped.wgsl"

fn scan_tile(tile: u32) -> Scanned {
  load_tile(tile);
  var sum = empty_sum();
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < VECTOR; i++) { // unroll
      sum = join(sum, items[row][i]);
    }
  }
  return workgroup_scan(sum);
}
