// Writes a ranked tile to `keys_out`, and its values or indices to `values_out`. Words pass through
// `staging`, so that neighbouring threads write neighbouring elements.

#include "tile/radix_tile.wgsl"
#include "tile/count_digits.wgsl"

var<private> values: array<u32, ITEMS>;

// `digit_table` holds, for each digit, what turns a slot into an index in the output.
fn destination(token: u32, at: u32) -> u32 {
  return atomicLoad(&digit_table[token_digit(token)]) + at;
}

// The part that needs no offsets, to run while other tiles publish theirs.
fn prepare_scatter() {
#if HAS_KEYS_OUT && !KEY_IS_TOKEN
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, key_pack(keys[i])[0]);
  }
#if WIDE_KEYS
  // The low words go to their slots in registers, so that a key is stored whole.
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    keys[i].x = staged(tokens[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, keys[i].y);
  }
#endif
#endif
#if HAS_VALUES_IN && !WIDE_VALUES
  for (var i = 0u; i < ITEMS; i++) { // unroll
    values[i] = values_in_load(source_index(i));
  }
#endif
}

#if HAS_KEYS_OUT
fn sorted_key(item: u32) -> Key {
#if KEY_IS_TOKEN
  return tokens[item] ^ params.flip;
#elif WIDE_KEYS
  return Key(keys[item].x, staged(tokens[item]));
#else
  return staged(tokens[item]);
#endif
}
#endif

#if HAS_VALUES_IN
fn scatter_values() {
  workgroupBarrier();
#if WIDE_VALUES
  // Each value is already a run of neighbouring words.
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[slot(i)], tokens[i]);
  }
  workgroupBarrier();
  for (var i = thread; i < tile_count * VALUES_IN_WORDS; i += THREADS) {
    let at = i / VALUES_IN_WORDS;
    let w = i % VALUES_IN_WORDS;
    let token = atomicLoad(&staging[at]);
    let word = values_in_load_word(tile_first + (token & 0xffffu), w);
    values_out_store_word(destination(token, at), w, word);
  }
#else
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, values[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let index = destination(tokens[i], slot(i));
    let value = staged(tokens[i]);
    if slot(i) < tile_count { values_out_store(index, value); }
  }
#endif
}
#endif

// Thread d gives where the tile's keys of digit d start: in the tile, and in the output.
fn scatter_tile(start: u32, offset: u32) {
  if thread < RADIX { atomicStore(&digit_table[thread], offset - start); }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
#if HAS_KEYS_OUT
    let key = sorted_key(i);
#endif
    let index = destination(tokens[i], slot(i));
    if slot(i) < tile_count {
#if HAS_KEYS_OUT
      keys_out_write(index, key_pack(key));
#endif
#if HAS_VALUES_OUT && !HAS_VALUES_IN
      values_out_store(index, tile_first + (tokens[i] & 0xffffu));
#endif
    }
  }
#if HAS_VALUES_IN
  scatter_values();
#endif
}
