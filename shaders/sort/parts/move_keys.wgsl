// Moves a tile's keys from their positions to their slots, a word at a time. The including file defines
// `move_to_slots(words)`.

#include "sort/parts/tile.wgsl"

fn move_keys_to_slots() {
  for (var w = 0u; w < KEY_WORDS; w++) { // unroll
    var words = array<u32, ITEMS>();
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = key_word(keys[i], w);
    }
    words = move_to_slots(words);
    for (var i = 0u; i < ITEMS; i++) { // unroll
      keys[i] = with_key_word(keys[i], w, words[i]);
    }
  }
}
