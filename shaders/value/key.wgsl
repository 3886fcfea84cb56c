// A key, its order and its digits. Needs WIDE_KEYS or FLOAT_KEYS as the type is, and the
// parameters that src/primitives/key_order.cpp sets.

// The digit in use: bits of the key's order-preserving unsigned form.
var<private> digit_shift: u32;
var<private> digit_mask: u32;

// Up to `width` bits, from bit `first` of the sort's bit range, as far as that goes.
fn choose_bits(first: u32, width: u32) {
  digit_shift = params.begin_bit + first;
  digit_mask = extractBits(0xffffffffu, 0u, min(width, params.end_bit - digit_shift));
}

fn choose_digit(index: u32) { choose_bits(index * RADIX_BITS, RADIX_BITS); }

// The bits from `begin` to `end` that lie in the key's word `w`.
fn word_bits(w: u32, begin: u32, end: u32) -> u32 {
  let ends = clamp(vec2u(begin, end), vec2u(w * 32u), vec2u(w * 32u + 32u));
  return insertBits(0u, 0xffffffffu, ends.x - w * 32u, ends.y - ends.x);
}

fn sort_field(key: Key) -> Key { return ordered(key) & key_bits(params.begin_bit, params.end_bit); }

// `ordered` gives the order-preserving unsigned form, in which both zeros are +0 and every NaN is
// the greatest number.
#if WIDE_KEYS
alias Key = vec2u; // Low word first.

fn key_unpack(words: array<u32, 2>) -> Key { return vec2u(words[0], words[1]); }
fn key_pack(key: Key) -> array<u32, 2> { return array<u32, 2>(key.x, key.y); }

fn ordered(key: Key) -> Key {
  var bits = key ^ vec2u(0u, NEGATION);
#if FLOAT_KEYS
  bits ^= select(vec2u(0u, params.sign), vec2u(params.ones), bits.y >= params.sign);
  bits = select(bits, vec2u(0u, params.sign), ((key.y & ~params.sign) | key.x) == 0u);
  bits = select(bits, vec2u(params.ones), is_nan(key));
#endif
  return bits ^ vec2u(params.flip_low, params.flip);
}

fn key_bits(begin: u32, end: u32) -> Key {
  return vec2u(word_bits(0u, begin, end), word_bits(1u, begin, end));
}

fn precedes(a: Key, b: Key) -> bool { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }

fn is_nan(key: Key) -> bool {
  return FLOAT_KEYS & (((key.y & ~params.sign) | u32(key.x != 0u)) > params.infinity);
}

fn digit_of(key: Key) -> u32 {
  let bits = ordered(key);
  let shift = digit_shift % 32u;
  let straddling = (bits.x >> shift) | ((bits.y << 1u) << (31u - shift));
  return select(straddling, bits.y >> shift, digit_shift >= 32u) & digit_mask;
}
#else
alias Key = u32;

fn key_unpack(words: array<u32, 1>) -> Key { return words[0]; }
fn key_pack(key: Key) -> array<u32, 1> { return array<u32, 1>(key); }

fn unflipped(stored: Key) -> Key {
  let key = stored ^ NEGATION;
  var bits = key;
#if FLOAT_KEYS && ONLY_ORDER_MATTERS
  // Not the documented form, but in half the instructions: the distance from -infinity.
  let zero = params.infinity;
  bits = min(select(zero + key, (zero + params.sign) - key, key >= params.sign), 2u * zero + 1u);
#elif FLOAT_KEYS
  bits = select(key | params.sign, key ^ params.ones, key > params.sign);
  bits = select(bits, params.ones, is_nan(key));
#endif
  return bits;
}

fn ordered(key: Key) -> Key { return unflipped(key) ^ params.flip; }

fn key_bits(begin: u32, end: u32) -> Key { return word_bits(0u, begin, end); }
fn precedes(a: Key, b: Key) -> bool { return a < b; }
fn is_nan(key: Key) -> bool { return FLOAT_KEYS & ((key & ~params.sign) > params.infinity); }

// Flipping after the shift lets it share an instruction with the mask.
fn digit_of(key: Key) -> u32 {
  return ((unflipped(key) >> digit_shift) ^ (params.flip >> digit_shift)) & digit_mask;
}
#endif
