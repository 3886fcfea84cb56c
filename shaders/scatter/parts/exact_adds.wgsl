// Adds f32s to `sums` without rounding, which any order of integer atomics gives alike. The including
// file defines `add_through_cache(address, word)`, which returns what was there.
//
//     begin_sums(shift); barrier; deposit(bin, value) for each; barrier; empty the cache; end();

#include "scatter/parts/limbs.wgsl"

var<workgroup> all_used: atomic<u32>;
var<private> shift: u32;
var<private> used: u32;

fn begin_sums(chosen_shift: u32) {
  shift = chosen_shift;
  if thread == 0u { atomicStore(&all_used, 0u); }
}

fn end() {
  if (used & ~atomicLoad(&all_used)) != 0u { atomicOr(&all_used, used); }
  workgroupBarrier();
  if thread == 0u { sums_or(summary_address(), atomicLoad(&all_used) | (shift << SHIFT_AT)); }
}

fn add_digits(bin: u32, given: Digits, uses_cache: bool) {
  var digits = given;
  if digits.low == 0u { digits = Digits(digits.limb + 1u, digits.high, 0u); }
  while (digits.low | digits.high) != 0u {
    let address = limb_address(digits.limb, bin);
    var old = 0u;
    if uses_cache { old = add_through_cache(address, digits.low); } else { old = sums_add(address, digits.low); }
    used |= 1u << digits.limb;
    digits = Digits(digits.limb + 1u, digits.high + carry_of(old, digits.low), 0u);
  }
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
