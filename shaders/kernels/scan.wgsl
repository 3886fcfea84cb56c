// Scans `input` into `output`, a tile for each workgroup.

#choose "tile/prefix"
#include "tile/store.wgsl"

fn before_prefix(tile: u32, own: Scanned) {}

fn run(tile: u32) {
  let placed = scan_tile_in_sequence(tile);
#if HAS_TOTAL
  // First, so that it holds no register meanwhile.
  if (tile + 1u == work.groups) & (thread == 0u) { total_write(0u, sum_pack(placed.tile.total)); }
#endif
  store_tile(tile, placed);
}
