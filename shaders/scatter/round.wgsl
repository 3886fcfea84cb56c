// Rounds each bin's exact sum to the nearest f32, with ties to even. If it ACCUMULATES, what `output`
// holds is one more term.

#include "scatter/parts/limbs.wgsl"

// An unsigned number, as its limbs come in from the lowest.
struct Magnitude {
  top: vec4u, // The highest limb that is not zero, the one below it, all below that together, and its number.
  previous: u32,
  lower: u32,
}

fn extended(m: Magnitude, k: u32, limb: u32) -> Magnitude {
  return Magnitude(select(m.top, vec4u(limb, m.previous, m.lower, k), limb != 0u), limb, m.lower | m.previous);
}

// The sign comes last, so both the sum and its negation are followed.
var<private> positive: Magnitude;
var<private> negative: Magnitude;
var<private> carry: u32;

// Takes limb k of the sum of the signed limbs and `own`.
fn take_limb(k: u32, limb: u32, own: Digits) {
  let added = carry + select(0u, own.high, ACCUMULATES & (k == own.limb + 1u));
  let low = select(0u, own.low, ACCUMULATES & (k == own.limb));
  let sum = limb + low;
  let word = sum + added;
  carry = carry_of(limb, low) + carry_of(sum, added) - (word >> 31u);
  negative = extended(negative, k, ~word + u32(positive.top.x == 0u));
  positive = extended(positive, k, word);
}

fn rounded_magnitude(top: vec4u, shift: u32) -> u32 {
  if top.x == 0u { return 0u; }
  let lead = firstLeadingBit(top.x);
  let place = top.w * 32u + lead - shift;
  let window = (top.x << (31u - lead)) | ((top.y >> 1u) >> lead);
  if place < 24u { return window >> (31u - place); }
  let breaks_tie = ((top.y << (31u - lead)) | top.z | (window & 0x100u)) != 0u;
  let rounds_up = (window & 0xffu) + u32(breaks_tie) > 0x80u;
  return min(((place - 23u) << 23u) + (window >> 8u) + u32(rounds_up), 0x7f800000u);
}

// Without a branch, so that a bin's loads are in flight together.
fn load_if_used(summary: u32, limb: u32, bin: u32) -> u32 {
  let is_used = (summary & (1u << limb)) != 0u;
  return select(0u, sums_load(select(summary_address(), limb_address(limb, bin), is_used)), is_used);
}

fn run(group: u32) {
  let bin = group * THREADS + thread;
  if bin >= work.count { return; }
  let summary = sums_load(summary_address());
  var infinities = load_if_used(summary, INFINITIES, bin);
  var own = 0u;
#if ACCUMULATES
  own = output_load(bin);
#endif
  infinities |= infinities_of(own);
  let shift = summary >> SHIFT_AT;
  let digits = digits_of(own, shift);
  let in_sums = summary % (1u << LIMBS);
  // From the lowest limb in use to the highest, two at a time. Then the carry.
  let limbs = in_sums | select(0u, 3u << digits.limb, own << 1u != 0u);
  var k = firstTrailingBit(limbs | (1u << LIMBS));
  for (; limbs >> k != 0u; k += 2u) {
    let two = vec2u(load_if_used(in_sums, k, bin), load_if_used(in_sums, k + 1u, bin));
    take_limb(k, two.x, digits);
    take_limb(k + 1u, two.y, digits);
  }
  take_limb(k, 0u, Digits());
  let sign = positive.previous & 0x80000000u;
  var bits = sign | rounded_magnitude(select(positive.top, negative.top, sign != 0u), shift);
  if infinities != 0u { bits = select(0x7f800000u | ((infinities - 1u) << 31u), 0x7fc00000u, infinities == 3u); }
  // A -0 or a NaN that the output holds keeps its bits.
  let is_kept = ((bits == 0u) & (own == 0x80000000u)) | (infinities_of(own) == 3u);
  output_store(bin, select(bits, own, is_kept));
}
