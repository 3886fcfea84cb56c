// In a hierarchy, the level above has left each tile's prefix in `carries`, and may have left the
// total of all in `last_carry`.

#include "tile/placed.wgsl"

const IS_SERIAL = false;

fn scan_tile_in_sequence(tile: u32) -> Placed {
  let carry = sum_unpack(carries_read(tile));
#if MONOTONE
  let next = sum_unpack(carries_read(min(tile + 1u, work.groups - 1u)));
#endif
  var placed = placed_after(carry, scan_tile(tile));
#if MONOTONE
  if tile + 1u < work.groups { placed.tile.total = next; }
#if HAS_LAST_CARRY
  if tile + 1u == work.groups { placed.tile.total = sum_unpack(last_carry_read(0u)); }
#endif
#endif
  return placed;
}
