// Exact sums of f32s. The shift changes no sum, and is chosen so that most values fit one limb.

#include "scatter/parts/exact_adds.wgsl"
#include "scatter/parts/sample.wgsl"

fn begin() { begin_sums((SAMPLE_PLACE - sampled_place()) % 32u); }

fn add_through_cache(address: u32, word: u32) -> u32 {
  let slot = slot_of(address);
  if slot < SLOTS { return atomicAdd(&cached[slot], word); }
  return sums_add(address, word);
}

fn write_back(address: u32, word: u32) {
  add_digits(address % params.bins, Digits(address / params.bins, word, 0u), false);
}

fn join_slots(slot: u32, address: u32, word: u32) {
  let carry = carry_of(atomicAdd(&cached[slot], word), word);
  if carry != 0u { write_back(address + params.bins, carry); }
}
