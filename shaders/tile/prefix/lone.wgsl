// A lone tile has only `initial` before it.
//
// Each file of this folder defines `scan_tile_in_sequence(tile)`: the result of the kernel's
// `scan_tile(tile)`, with all earlier tiles joined in front.

fn scan_tile_in_sequence(tile: u32) -> Scanned { return after(initial(), scan_tile(tile)); }
