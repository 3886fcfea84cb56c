// An exact sum of f32s, as in Kulisch's accumulator: a whole number of 2^-(149 + shift), in LIMBS
// signed words, the lowest first. That holds 2^30 of the greatest f32 at any shift below 32.
//
// `sums` has limb 0 of every bin, then limb 1, and so on. Next come the bins' infinities, and last a
// word with the shift and a bit for each of those arrays that is in use.

const INFINITIES = LIMBS; // 1 for +inf and 2 for -inf. Both mean NaN.
const SHIFT_AT = 16u;

fn limb_address(limb: u32, bin: u32) -> u32 { return limb * params.bins + bin; }
fn summary_address() -> u32 { return limb_address(INFINITIES + 1u, 0u); }

fn infinities_of(bits: u32) -> u32 {
  let magnitude = bits & 0x7fffffffu;
  return select(select(0u, 1u + (bits >> 31u), magnitude == 0x7f800000u), 3u, magnitude > 0x7f800000u);
}

// The place of a finite number's lowest bit, in a sum without a shift.
fn lowest_place(bits: u32) -> u32 { return max((bits >> 23u) & 0xffu, 1u) - 1u; }

// Signed words for a limb and the next.
struct Digits { limb: u32, low: u32, high: u32 }

fn digits_of(bits: u32, shift: u32) -> Digits {
  let magnitude = i32((bits & 0x7fffffu) | select(0u, 0x800000u, (bits & 0x7f800000u) != 0u));
  let number = select(magnitude, -magnitude, bits >= 0x80000000u);
  let place = lowest_place(bits) + shift;
  let low = bitcast<u32>(number) << (place % 32u);
  return Digits(place / 32u, low, bitcast<u32>((number >> 1u) >> (31u - place % 32u)) + (low >> 31u));
}

// What the next limb gets when these signed words are added: -1, 0 or 1.
fn carry_of(a: u32, b: u32) -> u32 {
  let sum = a + b;
  return select(0u, 1u - 2u * (b >> 31u), ((a ^ sum) & (b ^ sum)) >= 0x80000000u);
}
