// The first step of a hierarchical compaction: what each tile keeps, into `totals`.

#include "tile/flags.wgsl"

fn run(tile: u32) {
  let total = scan_tile(tile).total;
  if thread == 0u { totals_write(tile, sum_pack(total)); }
}
