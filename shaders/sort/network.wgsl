// Sorts a tile of keys with a bitonic network, whose cost does not depend on the keys. The tile holds
// short segments, or parts of two sorted runs to merge. It reads everything before it writes, so it
// may sort in place.

#choose "sort/network/tile"  // Which keys a workgroup takes.
#choose "sort/network/token" // What stands for a key while it is sorted.
#include "sort/network/bitonic.wgsl"

// Without `values_in`, the values are the keys' indices.
fn store_values() {
#if HAS_VALUES_OUT
  for (var w = 0u; w < VALUES_OUT_WORDS; w++) {
    var words = sources;
#if HAS_VALUES_IN
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = values_in_load_word(readable(sources[i]), w);
    }
#endif
    words = in_sorted_order(words);
    if params.in_place != 0u { storageBarrier(); }
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if sources[i] != PADDING { values_out_store_word(destination(i), w, words[i]); }
    }
  }
#endif
}

fn store_keys() {
#if HAS_KEYS_OUT
  var keys = sorted_keys();
  if params.in_place != 0u { storageBarrier(); }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if sources[i] != PADDING { keys_out_write(destination(i), key_pack(keys[i])); }
  }
#endif
}

fn run(group: u32) {
  let levels = find_tile(group);
  if levels == NO_KEYS { return; }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    sources[i] = source_of(position(i));
  }
  var keys = load_keys();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let token = token_of(keys[i], position(i));
    staging[first_slot(i)] = choose(token, last_token(), sources[i] == PADDING);
  }
  workgroupBarrier();

  if MERGES { sort_bitonic(levels); } else { sort_blocks(levels); }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tokens[i] = staging[slot_of_item(i)];
  }
  store_keys();
  store_values();
}
