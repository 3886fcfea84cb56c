// What a pass writes to `keys_out` and `values_out`, and where.
//
// Where only indices are wanted and they leave room in a word, the last pass but one PACKS the
// last digit above each index, so that the last pass has a single word to read.

#include "tile/count_digits.wgsl"
#include "tile/radix_tile.wgsl"

// `digit_table` holds, for each digit, what turns a slot into an index in the output.
fn destination(digit: u32, at: u32) -> u32 { return atomicLoad(&digit_table[digit]) + at; }

// Thread d gives where the tile's keys of digit d start: in the tile, and in the output.
fn set_destination(start: u32, offset: u32) { atomicStore(&digit_table[thread], offset - start); }

#if HAS_KEYS_OUT
fn write_key(index: u32, key: Key) {
#if UNPACKS_INDEX
  keys_out_store(index, key & ((1u << params.index_bits) - 1u));
#elif WRITES_ORDERED
  keys_out_write(index, key_pack(ordered(key)));
#else
  keys_out_write(index, key_pack(key));
#endif
}
#endif

#if PACKS_NEXT_DIGIT
fn next_digit(key: Key) -> u32 { return sort_field(key) >> (digit_shift + RADIX_BITS); }
fn pack_next_digit(index: u32, digit: u32) -> u32 { return index | (digit << params.index_bits); }
#endif

#if WIDE_VALUES
// Each value is already a run of neighbouring words. The sorted tokens must be in `staging`.
fn write_wide_values() {
  for (var i = thread; i < tile_count * VALUES_IN_WORDS; i += THREADS) {
    let at = i / VALUES_IN_WORDS;
    let w = i % VALUES_IN_WORDS;
    let token = atomicLoad(&staging[at]);
    let word = values_in_load_word(tile_first + min(token & 0xffffu, tile_count - 1u), w);
    values_out_store_word(destination(token_digit(token), at), w, word);
  }
}
#endif
