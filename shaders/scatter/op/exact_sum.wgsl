// Sums of f32s without rounding, which any order of integer atomics gives alike. The shift changes
// no sum. It is chosen from a sample, the same in every workgroup, so that most values fit one limb.

#include "scatter/parts/limbs.wgsl"

const SAMPLES = 128u;
// The lowest bit of the sample's greatest value, in its limb. The bits above it make carries rare.
const SAMPLE_PLACE = 5u;

var<workgroup> greatest_place: atomic<u32>;
var<workgroup> all_used: atomic<u32>;
var<private> shift: u32;
var<private> used: u32;

fn begin() {
  var place = 0u;
  if thread < SAMPLES {
    let index = min(thread * max(work.count / SAMPLES, 1u), work.count - 1u);
    let bits = value_at(values_read(index), index);
    place = select(0u, lowest_place(bits), infinities_of(bits) == 0u);
  }
  if thread == 0u {
    atomicStore(&greatest_place, 0u);
    atomicStore(&all_used, 0u);
  }
  workgroupBarrier();
  if place != 0u { atomicMax(&greatest_place, place); }
  workgroupBarrier();
  shift = (SAMPLE_PLACE - atomicLoad(&greatest_place)) % 32u;
}

fn end() {
  if (used & ~atomicLoad(&all_used)) != 0u { atomicOr(&all_used, used); }
  workgroupBarrier();
  if thread == 0u { sums_or(summary_address(), atomicLoad(&all_used) | (shift << SHIFT_AT)); }
}

fn add_digits(bin: u32, given: Digits, uses_cache: bool) {
  var digits = given;
  while (digits.low | digits.high) != 0u {
    let address = limb_address(digits.limb, bin);
    var slot = SLOTS;
    if uses_cache { slot = slot_of(address); }
    var old = 0u;
    if slot < SLOTS { old = atomicAdd(&cached[slot], digits.low); } else { old = sums_add(address, digits.low); }
    used |= 1u << digits.limb;
    digits = Digits(digits.limb + 1u, digits.high + carry_of(old, digits.low), 0u);
  }
}

fn write_back(address: u32, word: u32) {
  add_digits(address % params.bins, Digits(address / params.bins, word, 0u), false);
}

fn join_slots(slot: u32, address: u32, word: u32) {
  let carry = carry_of(atomicAdd(&cached[slot], word), word);
  if carry != 0u { write_back(address + params.bins, carry); }
}

fn deposit(bin: u32, value: Value) {
  let infinities = infinities_of(value);
  if infinities == 0u {
    add_digits(bin, digits_of(value, shift), true);
    return;
  }
  let address = limb_address(INFINITIES, bin);
  if (infinities & ~sums_load(address)) != 0u { sums_or(address, infinities); }
  used |= 1u << INFINITIES;
}
