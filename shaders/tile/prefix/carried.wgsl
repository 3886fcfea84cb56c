// In a hierarchy, the level above has left each tile's prefix in `carries`.

fn scan_tile_in_sequence(tile: u32) -> Scanned {
  let carry = sum_unpack(carries_read(tile));
  return after(carry, scan_tile(tile));
}
