// For tokens whose lowest bits are their key's position. That makes the order stable, and says where
// each element goes.

#include "sort/network/state.wgsl"

// Moves a word from each position to its token's place.
fn in_sorted_order(words: array<u32, ITEMS>) -> array<u32, ITEMS> {
  var result = words;
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    staging[position(i)] = token_of_word(result[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    result[i] = low_word(staging[low_word(tokens[i]) % TILE]);
  }
  return result;
}

// The keys are read again, which leaves their registers to the tokens meanwhile.
fn sorted_keys() -> array<Key, ITEMS> {
  var keys = load_keys();
  var words = array<u32, ITEMS>();
  for (var w = 0u; w < KEYS_IN_WORDS; w++) { // unroll
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = key_pack(keys[i])[w];
    }
    words = in_sorted_order(words);
    for (var i = 0u; i < ITEMS; i++) { // unroll
      keys[i] = with_key_word(keys[i], w, words[i]);
    }
  }
  return keys;
}

// 32 bits of the sort's bit range, from bit `first` on.
fn field_word(key: Key, first: u32) -> u32 {
  choose_bits(first, 32u);
  return digit_of(key);
}
