// Segments are runs of equal `keys`, numbered by the heads before them. `runs_before` has
// those of all earlier tiles.

#include "value/key.wgsl"

var<private> keys: array<Key, ITEMS>;

fn key_at(index: u32) -> Key { return key_unpack(keys_read(min(index, max(work.count, 1u) - 1u))); }

fn find_heads(tile: u32) -> u32 {
  let first = first_element(tile);
  var previous = ordered(key_at(max(first, 1u) - 1u));
  let next = ordered(key_at(first + ITEMS));
  if (tile + 1u) * TILE <= work.count {
    for (var row = 0u; row < KEY_ROWS; row++) { // unroll
      let words = keys_read_vector(first + row * KEY_VECTOR);
      for (var i = 0u; i < KEY_VECTOR; i++) { // unroll
        keys[row * KEY_VECTOR + i] = key_unpack(words[i]);
      }
    }
  } else {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      keys[i] = key_at(first + i);
    }
  }
  var found = u32(first == 0u);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let key = ordered(keys[i]);
    if any(key != previous) { found |= 1u << i; }
    previous = key;
  }
  return found | (u32(any(next != previous)) << ITEMS);
}

fn first_segment(tile: u32, before: Sum) -> u32 {
  return runs_before_load(tile) + before.heads + (heads & 1u) - 1u;
}

fn next_segment(segment: u32, index: u32) -> u32 { return segment + 1u; }
fn output_count() -> u32 { return params.output_room; }
