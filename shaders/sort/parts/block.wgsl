// A *block* is at most a tile of keys, which one workgroup sorts on all their digits.

struct Block {
  first: u32,
  count: u32, // Zero if the workgroup has nothing to sort.
}

// Whether the block goes to `keys_spare` and `values_spare` instead: see sort/parts/chunk.wgsl.
var<private> to_spare: bool;

fn write_key(index: u32, words: array<u32, KEYS_IN_WORDS>) {
#if HAS_KEYS_SPARE
  if to_spare {
    keys_spare_write(index, words);
    return;
  }
#endif
#if HAS_KEYS_OUT
  keys_out_write(index, words);
#endif
}

fn write_value(index: u32, w: u32, word: u32) {
  if HAS_VALUES_SPARE & to_spare {
    values_spare_store_word(index, w, word);
  } else {
    values_out_store_word(index, w, word);
  }
}
