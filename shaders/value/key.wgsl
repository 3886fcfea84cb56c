// A radix sort's key and its digits. Needs WIDE_KEYS or FLOAT_KEYS as the type is, and the
// parameters that src/primitives/key_order.cpp sets.

// The digit in use: bits of the key's order-preserving unsigned form.
var<private> digit_shift: u32;
var<private> digit_mask: u32;

// Digit `index` of the bit range. The last may be short.
fn choose_digit(index: u32) {
  digit_shift = params.begin_bit + index * RADIX_BITS;
  digit_mask = (1u << min(RADIX_BITS, params.end_bit - digit_shift)) - 1u;
}

#if WIDE_KEYS
alias Key = array<u32, 2>; // Low word first.

// Both zeros become +0 and every NaN the greatest number.
fn ordered(key: Key) -> Key {
  var bits = vec2u(key[0], key[1]);
#if FLOAT_KEYS
  let magnitude = (bits.y & ~params.sign) | u32(bits.x != 0u);
  let negative = bits.y >= params.sign;
  bits ^= select(vec2u(0u, params.sign), vec2u(params.ones), negative);
  bits = select(bits, vec2u(0u, params.sign), magnitude == 0u);
  bits = select(bits, vec2u(params.ones), magnitude > params.infinity);
#endif
  return Key(bits.x ^ params.flip_low, bits.y ^ params.flip);
}

fn digit_of_ordered(bits: Key) -> u32 {
  let shift = digit_shift % 32u;
  let straddling = (bits[0] >> shift) | ((bits[1] << 1u) << (31u - shift));
  return select(straddling, bits[1] >> shift, digit_shift >= 32u) & digit_mask;
}
#else
alias Key = array<u32, 1>;

// Both zeros become +0 and every NaN the greatest number.
fn ordered(key: Key) -> Key {
  var bits = key[0];
#if FLOAT_KEYS
  let magnitude = bits & ~params.sign;
  bits = select(bits | params.sign, bits ^ params.ones, bits > params.sign);
  bits = select(bits, params.ones, magnitude > params.infinity);
#endif
  return Key(bits ^ params.flip);
}

fn digit_of_ordered(bits: Key) -> u32 { return (bits[0] >> digit_shift) & digit_mask; }
#endif

fn digit_of(key: Key) -> u32 { return digit_of_ordered(ordered(key)); }
