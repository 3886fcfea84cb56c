// A key of up to 32 bits. The including file defines IS_FLOAT and `unflipped(key)`: the ordered form
// but for `params.flip`, which holds an integer's sign and the direction.

alias Key = u32;

fn key_unpack(words: array<u32, 1>) -> Key { return words[0]; }
fn key_pack(key: Key) -> array<u32, 1> { return array<u32, 1>(key); }
fn key_word(key: Key, w: u32) -> u32 { return key; }
fn with_key_word(key: Key, w: u32, word: u32) -> Key { return word; }

fn ordered(key: Key) -> Key { return unflipped(key) ^ params.flip; }
fn sort_field(key: Key) -> Key { return ordered(key) & key_bits(params.begin_bit, params.end_bit); }
fn precedes(a: Key, b: Key) -> bool { return a < b; }
fn is_nan(key: Key) -> bool { return IS_FLOAT & ((key & ~params.sign) > params.infinity); }
fn key_bits(begin: u32, end: u32) -> Key { return word_bits(0u, begin, end); }

fn difference(a: Key, b: Key) -> Key { return a - b; }
fn leading_zeros(key: Key) -> u32 { return countLeadingZeros(key | 1u); } // Never all its bits.

// The low 32 bits of the key over 2^shift, rounded down. The shift is an i32, from -30 to 32.
fn scaled(key: Key, shift: u32) -> u32 {
  let down = u32(max(i32(shift), 0));
  return (key >> down) * (1u << (down - shift));
}

// Where `scaled` has grown by `steps`: no key before it has, and all after it have.
fn advanced(key: Key, steps: u32, shift: u32) -> Key {
  return select(((key >> shift) + steps) << shift, key + (steps >> (0u - shift)), i32(shift) < 0);
}

// Flipping after the shift lets it share an instruction with the mask.
fn digit_of(key: Key) -> u32 {
  return ((unflipped(key) >> digit_shift) ^ (params.flip >> digit_shift)) & digit_mask;
}
