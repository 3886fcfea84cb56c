// Writes a long sort's `schedule`: it decides from the digits' offsets in `status` which passes can
// be left out, and whether a HYBRID sort takes its shortcut.

#include "value/schedule.wgsl"

const RADIX = 256u;
const_assert THREADS == RADIX;

var<workgroup> largest: array<atomic<u32>, DIGITS>; // Each digit's largest count.

fn offset(digit: u32, value: u32) -> u32 {
  return select(status_load(digit * RADIX + value % RADIX) & 0x3fffffffu, work.count, value == RADIX);
}

fn is_constant(digit: u32) -> bool { return atomicLoad(&largest[digit]) == work.count; }

// A digit that all keys share needs no pass. The first and the last pass always run, since they
// may differ from the rest. Others are left out in pairs, so that the keys are where the last pass
// expects them.
fn schedule_passes() -> u32 {
  var spare = 0u;
  for (var digit = 0u; digit < DIGITS; digit++) { spare += u32(is_constant(digit)); }
  spare = min(spare, DIGITS - 2u) / 2u * 2u;
  let last = DIGITS - 1u - spare;
  var digits = NO_PASSES;
  var kept = 0u;
  for (var digit = 0u; digit < DIGITS; digit++) {
    if is_constant(digit) & (spare != 0u) {
      spare--;
    } else {
      digits = insertBits(digits, digit, select(kept, DIGITS - 1u, kept == last) * 4u, 4u);
      kept++;
    }
  }
  return digits;
}

#if HYBRID
// How many times its share a digit's most frequent value has, beyond what chance gives.
fn crowding(from_top: u32) -> f32 {
  let mean = f32(work.count) / f32(RADIX);
  return max((f32(atomicLoad(&largest[DIGITS - 1u - from_top])) - 4.0 * sqrt(mean)) / mean, 1.0);
}

// Each digit's own counts cannot prove that groups are small, so kernels/sort_finish.wgsl checks.
fn looks_even() -> bool {
  let group_digits = (params.group_bits + 7u) / 8u;
  var densest_group = 1.0;
  for (var digit = 0u; digit < group_digits; digit++) { densest_group *= crowding(digit); }
  // The next digit spreads a group over its bins.
  return (densest_group <= 1.05) & (crowding(group_digits) <= 2.0);
}
#else
fn looks_even() -> bool { return false; }
#endif

fn run(group: u32) {
  if thread < DIGITS { atomicStore(&largest[thread], 0u); }
  var counts = array<u32, DIGITS>();
  for (var digit = 0u; digit < DIGITS; digit++) { // unroll
    counts[digit] = offset(digit, thread + 1u) - offset(digit, thread);
  }
  workgroupBarrier();
  for (var digit = 0u; digit < DIGITS; digit++) { // unroll
    atomicMax(&largest[digit], counts[digit]);
  }
  workgroupBarrier();
  if thread != 0u { return; }

  let passes = schedule_passes();
  let is_even = looks_even();
  schedule_store(FULL_SORT, select(passes, NO_PASSES, is_even));
  schedule_store(SHORTCUT, select(NO_PASSES, ALL_PASSES, is_even));
  schedule_store(RESERVE, passes);
}
