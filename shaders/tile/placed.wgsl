// A scanned tile in its sequence. Each file of tile/prefix defines `scan_tile_in_sequence(tile)`,
// which returns this. It also defines IS_SERIAL: whether `tile.total` is exactly `tile.before`
// joined with `own.total`, even if sums round.
//
// `lone` and `look_back` call the kernel's `before_prefix(tile, own)` once, for work that needs no prefix.

#include "subgroup/scan.wgsl"

struct Placed {
  tile: Scanned, // All earlier tiles, without and with this one.
  own: Scanned,  // The result of the kernel's `scan_tile(tile)`.
}

fn placed_after(prefix: Sum, own: Scanned) -> Placed {
  return Placed(Scanned(prefix, join(prefix, own.total)), own);
}
