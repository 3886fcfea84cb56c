// A lone tile has only `initial` before it.

#include "tile/placed.wgsl"

const IS_SERIAL = true;

fn scan_tile_in_sequence(tile: u32) -> Placed { return placed_after(initial(), scan_tile(tile)); }
