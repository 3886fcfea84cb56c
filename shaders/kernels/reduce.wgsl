// Writes each tile's total, after `initial`, to `output`.

#include "tile/scan.wgsl"

fn run(tile: u32) {
  let total = scan_tile(tile).total;
  if thread == 0u { output_write(tile, sum_pack(join(initial(), total))); }
}
