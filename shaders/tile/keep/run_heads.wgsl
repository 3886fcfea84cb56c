// Keeps the first key of each run. The key before comes from the lane below, or from the row above.

#include "value/key.wgsl"

var<private> rotated: Key; // Of the row before.

// Returns the key of the lane below, and to lane 0 the last lane's.
fn rotate(key: Key) -> Key {
  var words = key_pack(key);
  for (var w = 0u; w < KEYS_WORDS; w++) { // unroll
    words[w] = lane_read(words[w], (lane + lanes - 1u) & (lanes - 1u));
  }
  return key_unpack(words);
}

fn passes(row: u32, i: u32) -> bool {
  let key = key_unpack(elements[row]);
  var above = rotated;
  if row == 0u { above = key_unpack(keys_read(max(i, 1u) - 1u)); }
  rotated = rotate(key);
  let previous = select(rotated, above, lane == 0u);
  return ((row == 0u) & (i == 0u)) | any(ordered(key) != ordered(previous));
}
