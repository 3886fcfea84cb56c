// Writes how many runs of `keys` start in each tile.

#include "tile/run_starts.wgsl"
#include "workgroup/scan.wgsl"

fn run(group: u32) {
  let tile = work.groups - 1u - group; // The next step finds the first tiles in the cache.
  let total = workgroup_scan(countOneBits(find_run_starts(tile))).total;
  if thread == 0u { runs_before_store(tile, total); }
}
