// Scans a tile with all earlier tiles joined in front. They come from `status` by look-back, from
// `carries` in a hierarchy, or else, for a lone tile, from `initial`. Needs `scan_tile`.

#if HAS_STATUS
#include "tile/look_back.wgsl"
#else
fn scan_tile_in_sequence(tile: u32) -> Scanned {
#if HAS_CARRIES
  let carry = sum_unpack(carries_read(tile));
#else
  let carry = initial();
#endif
  let local = scan_tile(tile);
  return Scanned(join(carry, local.before), join(carry, local.total));
}
#endif
