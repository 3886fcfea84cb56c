// A whole f32 with no payload. Only zeros and NaNs can be equal and yet differ, and a word has room
// to give both a code for each position. Other keys are decoded from their tokens, and these are read
// again.

#include "sort/network/one_word.wgsl"

// The codes of value/key/whole_float.wgsl, with those above zero moved up to make room.
const SIGN = 0x80000000u;
const ZEROS = 0x7f800000u;
const ROOM = TILE - 1u;
const NANS = 2u * ZEROS + TILE;

fn has_position(code: u32) -> bool { return ((code & ~ROOM) == ZEROS) | ((code & ~ROOM) == NANS); }

fn token_of(key: Key, at: u32) -> Token {
  var code = unflipped(key);
  code += select(0u, ROOM, code > ZEROS);
  return select(code, code | ((at ^ params.flip) & ROOM), has_position(code)) ^ params.flip;
}

fn sorted_keys() -> array<Key, ITEMS> {
  var keys = tokens;
  var reads_again = false;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let code = tokens[i] ^ params.flip;
    keys[i] = select(ZEROS + SIGN - code, code - (ZEROS + ROOM), code > ZEROS) ^ NEGATION;
    reads_again |= has_position(code);
  }
  if reads_again {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      let key = keys_in_load(readable(source_of(tokens[i] % TILE)));
      keys[i] = select(keys[i], key, has_position(tokens[i] ^ params.flip));
    }
  }
  return keys;
}
