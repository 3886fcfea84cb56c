// The functions of value/word_key.wgsl, for a key of 64 bits.

alias Key = vec2u; // Low word first.

fn key_unpack(words: array<u32, 2>) -> Key { return vec2u(words[0], words[1]); }
fn key_pack(key: Key) -> array<u32, 2> { return array<u32, 2>(key.x, key.y); }

fn key_word(key: Key, w: u32) -> u32 { return select(key.x, key.y, w == 1u); }

fn with_key_word(key: Key, w: u32, word: u32) -> Key {
  return select(key, vec2u(word), vec2u(w) == vec2u(0u, 1u));
}

fn ordered(key: Key) -> Key { return unflipped(key) ^ vec2u(params.flip_low, params.flip); }
fn precedes(a: Key, b: Key) -> bool { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }

fn is_nan(key: Key) -> bool {
  return IS_FLOAT & (((key.y & ~params.sign) | u32(key.x != 0u)) > params.infinity);
}

fn key_bits(begin: u32, end: u32) -> Key {
  return vec2u(word_bits(0u, begin, end), word_bits(1u, begin, end));
}

// The planner gives the range's bits, since `key_bits` for every item is slow to compile.
fn sort_field(key: Key) -> Key { return ordered(key) & vec2u(params.field_low, params.field_high); }

fn difference(a: Key, b: Key) -> Key { return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }

fn leading_zeros(key: Key) -> u32 {
  return select(countLeadingZeros(key.y), 32u + countLeadingZeros(key.x | 1u), key.y == 0u);
}

fn scaled(key: Key, shift: u32) -> u32 {
  let down = u32(max(i32(shift), 0));
  let low_factor = select(1u << (down - shift), 0u, down == 32u);
  return key.y * select(1u << (32u - down), 0u, down == 0u) + (key.x >> down) * low_factor;
}

fn advanced(key: Key, steps: u32, shift: u32) -> Key {
  if i32(shift) <= 0 { return difference(key, difference(Key(), vec2u(steps >> (0u - shift), 0u))); }
  let below = key.x & (0xffffffffu >> (32u - shift));
  let step = vec2u((steps << 1u) << (shift - 1u), steps >> (32u - shift));
  return difference(key, difference(vec2u(below, 0u), step));
}

fn digit_of(key: Key) -> u32 {
  let bits = ordered(key);
  let shift = digit_shift & 31u;
  let straddling = (bits.x >> shift) | ((bits.y << 1u) << (31u - shift));
  return select(straddling, bits.y >> shift, digit_shift >= 32u) & digit_mask;
}
