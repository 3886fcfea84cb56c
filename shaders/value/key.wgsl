// A key, its order and its digits. Needs the parameters that src/primitives/key_order.cpp sets.
//
// `ordered(key)` is a key's order-preserving unsigned form, in which both zeros are +0 and every NaN
// is the greatest number, turned over for a descending order. `sort_field(key)` is that within the sort's bit range.

#choose "value/key"

// The digit in use: bits of the key's ordered form.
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
