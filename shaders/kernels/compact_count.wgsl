// The first step of a hierarchical compaction: what each tile keeps, into `totals`.

#choose "tile/flags"

fn run(group: u32) {
  let tile = work.groups - 1u - group; // The next step finds the first tiles in the cache.
  let total = scan_tile(tile).total;
  if thread == 0u { totals_write(tile, sum_pack(total)); }
}
