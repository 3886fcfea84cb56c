// Loads a tile from anywhere in `keys_in`.

#include "sort/parts/tile.wgsl"

var<private> sources: array<u32, ITEMS>; // By position: the index in `keys_in`.
var<private> values: array<u32, ITEMS>;  // By position: one word.

// A tile whose keys lie in a row.
fn choose_row(first: u32, count: u32) {
  choose_tile(first, count);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    sources[i] = source_index(i);
  }
}

fn load_sources() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    keys[i] = key_unpack(keys_in_read(sources[i]));
  }
}

// Without `values_in`, the values are the keys' indices.
fn load_values(w: u32) {
  for (var i = 0u; i < ITEMS; i++) { // unroll
#if HAS_VALUES_IN
    values[i] = values_in_load_word(sources[i], w);
#else
    values[i] = sources[i];
#endif
  }
}
