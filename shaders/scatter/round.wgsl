// Rounds each bin's exact sum to the nearest f32, with ties to even. If it ACCUMULATES, what `output`
// holds is one more term.

#include "scatter/parts/limbs.wgsl"

var<private> limbs: array<u32, LIMBS>;

// From signed limbs and `own` to the unsigned limbs of their sum's magnitude. Returns its sign bit.
fn propagate(own: Digits) -> u32 {
  var carry = 0u;
  for (var k = 0u; k < LIMBS; k++) { // unroll
    let added = carry + select(0u, own.high, k == own.limb + 1u);
    let low = select(0u, own.low, k == own.limb);
    let sum = limbs[k] + low;
    carry = carry_of(limbs[k], low) + carry_of(sum, added) - ((sum + added) >> 31u);
    limbs[k] = sum + added;
  }
  let is_negative = limbs[LIMBS - 1u] >= 0x80000000u;
  var increment = u32(is_negative);
  for (var k = 0u; k < LIMBS; k++) { // unroll
    limbs[k] = select(limbs[k], ~limbs[k], is_negative) + increment;
    increment &= u32(limbs[k] == 0u);
  }
  return u32(is_negative) << 31u;
}

fn rounded_magnitude(shift: u32) -> u32 {
  // The highest limb that is not zero, the one below it, all below that together, and its number.
  var top = vec4u();
  var previous = 0u;
  var lower = 0u;
  for (var k = 0u; k < LIMBS; k++) { // unroll
    top = select(top, vec4u(limbs[k], previous, lower, k), limbs[k] != 0u);
    lower |= previous;
    previous = limbs[k];
  }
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
  for (var k = 0u; k < LIMBS; k++) { // unroll
    limbs[k] = load_if_used(summary, k, bin);
  }
  var own = 0u;
#if ACCUMULATES
  own = output_load(bin);
#endif
  infinities |= infinities_of(own);
  let shift = summary >> SHIFT_AT;
  let sign = propagate(digits_of(own, shift));
  var bits = sign | rounded_magnitude(shift);
  if infinities != 0u { bits = select(0x7f800000u | ((infinities - 1u) << 31u), 0x7fc00000u, infinities == 3u); }
  // A -0 or a NaN that the output holds keeps its bits.
  let is_kept = ((bits == 0u) & (own == 0x80000000u)) | (infinities_of(own) == 3u);
  output_store(bin, select(bits, own, is_kept));
}
