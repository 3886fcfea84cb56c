// Writes a ranked tile to `keys_out`, and its values or indices to `values_out`. Words pass through
// `staging`, so that neighbouring threads write neighbouring elements.
//
// Where only indices are wanted and they have at most INDEX_BITS, the last pass but one PACKS the
// last digit above each index, so that the last pass has a single word to read.

#include "tile/rank.wgsl"
#include "tile/count_digits.wgsl"

var<private> values: array<u32, ITEMS>;
var<private> destinations: array<u32, ITEMS>;

// `digit_table` holds, for each digit, what turns a slot into an index in the output.
fn destination(token: u32, at: u32) -> u32 {
  return atomicLoad(&digit_table[token_digit(token)]) + at;
}

fn load_values() {
#if HAS_VALUES_IN && !WIDE_VALUES
  for (var i = 0u; i < ITEMS; i++) { // unroll
    values[i] = values_in_load(source_index(i));
  }
#endif
}

// The part that needs no offsets, to run while other tiles publish theirs.
fn prepare_scatter() {
#if PACKS_NEXT_DIGIT
  choose_digit(params.key_digit + 1u);
  for (var i = 0u; i < ITEMS; i++) { // unroll
#if !HAS_VALUES_IN
    values[i] = tile_first + position(i);
#endif
    values[i] |= digit_of(keys[i]) << INDEX_BITS;
  }
  choose_digit(params.key_digit);
#endif
#if HAS_KEYS_OUT && !KEY_IS_TOKEN
  for (var i = 0u; i < ITEMS; i++) { // unroll
#if WRITES_ORDERED
    keys[i] = ordered(keys[i]);
#endif
    stage(i, key_pack(keys[i])[0]);
  }
#if WIDE_KEYS
  // The low words go to their slots in registers, so that a key is stored whole.
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    keys[i].x = staged(i);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, keys[i].y);
  }
#endif
#endif
}

fn scatter_keys() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
#if KEY_IS_TOKEN
    let token = take_token(slot(i));
    let key = token;
#else
    let token = tokens[i];
#if HAS_KEYS_OUT && WIDE_KEYS
    let key = vec2u(keys[i].x, staged(i));
#elif HAS_KEYS_OUT
    let key = staged(i);
#endif
#endif
    destinations[i] = destination(token, slot(i));
    if has_slot(i) {
#if HAS_KEYS_OUT
#if UNPACKS_INDEX
      keys_out_store(destinations[i], key % (1u << INDEX_BITS));
#else
      keys_out_write(destinations[i], key_pack(key));
#endif
#endif
#if HAS_VALUES_OUT && !HAS_VALUES_IN && !PACKS_NEXT_DIGIT
      values_out_store(destinations[i], tile_first + (token & 0xffffu));
#endif
    }
  }
}

fn scatter_values() {
#if HAS_VALUES_IN && WIDE_VALUES
  // Each value is already a run of neighbouring words.
  workgroupBarrier();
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
#elif HAS_VALUES_IN || PACKS_NEXT_DIGIT
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, values[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let value = staged(i);
    if has_slot(i) { values_out_store(destinations[i], value); }
  }
#endif
}

// Thread d gives where the tile's keys of digit d start: in the tile, and in the output.
fn scatter_tile(start: u32, offset: u32) {
  if thread < RADIX { atomicStore(&digit_table[thread], offset - start); }
  workgroupBarrier();
  scatter_keys();
  scatter_values();
}
