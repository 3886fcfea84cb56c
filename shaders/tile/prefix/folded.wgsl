// Where tiles are few, each folds the `totals` of all earlier ones itself.

#include "workgroup/scan.wgsl"

fn scan_tile_in_sequence(tile: u32) -> Scanned {
  let start = initial();
  var earlier = empty_sum();
  for (var i = 0u; i < TOTALS_PER_THREAD; i++) { // unroll
    let other = thread * TOTALS_PER_THREAD + i;
    if other < tile { earlier = join(earlier, sum_unpack(totals_read(other))); }
  }
  let own = scan_tile(tile);
  workgroupBarrier();
  return after(join(start, workgroup_scan(earlier).total), own);
}
