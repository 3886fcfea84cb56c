// Writes each tile's total, after `initial`, to `output`.

#choose "tile/fold"

fn run(group: u32) {
  let tile = work.groups - 1u - group; // A scan that follows finds the first tiles in the cache.
  let total = scan_tile(tile).total;
  if thread == 0u { output_write(tile, sum_pack(join(initial(), total))); }
}
