// What top-k's kernels share. Rows of `keys` are cut into groups of `params.group_size`. A key's
// *score* is its ordered form, in which the best is the least, and WORST pads a short row.

#include "value/key.wgsl"

const WORST = Key(0xffffffffu);

fn row_length(row: u32) -> u32 {
  return min(params.row_length, elements_load(0u) - row * params.row_length);
}

// Clamps the load instead of branching around it, so that many can be in flight.
fn score(row: u32, column: u32, length: u32) -> Key {
  let key = key_unpack(keys_read(row * params.row_length + min(column, length - 1u)));
  return select(WORST, ordered(key), column < length);
}
