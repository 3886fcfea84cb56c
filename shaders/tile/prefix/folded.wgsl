// Where tiles are few, each folds the `totals` of all earlier ones itself.

#include "tile/placed.wgsl"
#include "workgroup/scan.wgsl"

const IS_SERIAL = false;

alias Share = array<Sum, TOTALS_PER_THREAD>;

// Folds the tiles before `end`.
fn fold_shares(own: Share, end: u32) -> Sum {
  var share = own;
  var sum = empty_sum();
  for (var i = 0u; i < TOTALS_PER_THREAD; i++) { // unroll
    if thread * TOTALS_PER_THREAD + i < end { sum = join(sum, share[i]); }
  }
  workgroupBarrier();
  return workgroup_scan(sum).total;
}

fn scan_tile_in_sequence(tile: u32) -> Placed {
  // Nothing waits for these loads until the tile's own are under way.
  let start = initial();
  var share = Share();
  if thread * TOTALS_PER_THREAD <= tile {
    for (var i = 0u; i < TOTALS_PER_THREAD; i++) { // unroll
      share[i] = sum_unpack(totals_read(min(thread * TOTALS_PER_THREAD + i, tile)));
    }
  }
  let own = scan_tile(tile);
  var placed = placed_after(join(start, fold_shares(share, tile)), own);
#if MONOTONE
  // Just as the next tile finds its prefix. Without elements, there is no total to read.
  if work.count != 0u { placed.tile.total = join(start, fold_shares(share, tile + 1u)); }
#endif
  return placed;
}
