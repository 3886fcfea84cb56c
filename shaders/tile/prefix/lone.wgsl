// A lone tile has only `initial` before it.

#include "tile/placed.wgsl"

const IS_SERIAL = true;

fn scan_tile_in_sequence(tile: u32) -> Placed {
  let own = scan_tile(tile);
  before_prefix(tile, own);
  return placed_after(initial(), own);
}
