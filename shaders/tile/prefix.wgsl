// Scans a tile with all earlier tiles joined in front. They come from `status` by look-back, from
// `carries` in a hierarchy, from the few `earlier` tiles' totals, or else, for a lone tile, from
// `initial`. Needs `scan_tile`.

#if HAS_STATUS
#include "tile/look_back.wgsl"
#else
fn scan_tile_in_sequence(tile: u32) -> Scanned {
#if HAS_CARRIES
  var carry = sum_unpack(carries_read(tile));
#else
  var carry = initial();
#endif
#if HAS_EARLIER
  var totals = empty_sum();
  for (var i = 0u; i < EARLIER_A_THREAD; i++) { // unroll
    let other = thread * EARLIER_A_THREAD + i;
    if other < tile { totals = join(totals, sum_unpack(earlier_read(other))); }
  }
#endif
  let local = scan_tile(tile);
#if HAS_EARLIER
  workgroupBarrier();
  carry = join(carry, workgroup_scan(totals).total);
#endif
  return Scanned(join(carry, local.before), join(carry, local.total));
}
#endif
