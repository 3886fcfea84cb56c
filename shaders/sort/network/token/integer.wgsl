// A whole 32-bit integer with no payload is its own token, since nobody can tell equal ones apart.
//
// Each file of this folder defines the type Token, the functions of sort/network/one_word.wgsl, and:
//
//     token_of(key, position)
//     sorted_keys()             the keys of the thread's `tokens`
//     in_sorted_order(words)    the same for a word of the payload, if there may be one

#include "sort/network/one_word.wgsl"

fn token_of(key: Key, at: u32) -> Token { return ordered(key); }

fn sorted_keys() -> array<Key, ITEMS> {
  var keys = tokens;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    keys[i] ^= params.flip;
  }
  return keys;
}
