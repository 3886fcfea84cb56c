// Writes a long sort's `schedule`. From the digits' offsets in `status` it decides which passes can
// be left out, and whether a hybrid sort, which has EARLY_PASSES, takes its shortcut.

#include "sort/parts/schedule.wgsl"

const RADIX = 256u;
const_assert THREADS == RADIX;

var<workgroup> largest: array<atomic<u32>, DIGITS>; // Each digit's largest count.

fn offset(digit: u32, value: u32) -> u32 {
  let word = status_load(digit * RADIX + value % RADIX);
  return select(word & 0x3fffffffu, work.count, value == RADIX);
}

// A digit that all keys share needs no pass.
fn is_spare(digit: u32) -> bool { return atomicLoad(&largest[digit]) == work.count; }

struct Passes { digits: u32, sorted_bits: u32 }

// The first and the last pass always run, since they may differ from the rest. Others are left out
// in pairs, so that the keys are where the last pass expects them.
fn schedule_passes() -> Passes {
  var spare = 0u;
  for (var digit = 0u; digit < DIGITS; digit++) { spare += u32(is_spare(digit)); }
  spare = min(spare, DIGITS - 2u) / 2u * 2u;
  let last = DIGITS - 1u - spare;
  var passes = Passes(NO_PASSES, 0u);
  var kept = 0u;
  for (var digit = 0u; digit < DIGITS; digit++) {
    if is_spare(digit) & (spare != 0u) {
      spare--;
    } else {
      let place = select(kept, DIGITS - 1u, kept == last);
      passes.digits = insertBits(passes.digits, digit, place * 4u, 4u);
      passes.sorted_bits = insertBits(passes.sorted_bits, 0xffu, digit * 8u, 8u);
      kept++;
    }
  }
  return passes;
}

// How many times its share a digit's most frequent value has, beyond what chance gives.
fn skew(from_top: u32) -> f32 {
  let mean = f32(work.count) / f32(RADIX);
  return max((f32(atomicLoad(&largest[DIGITS - 1u - from_top])) - 4.0 * sqrt(mean)) / mean, 1.0);
}

// Each digit's own counts cannot prove that buckets are small, so kernels/bucket_offsets.wgsl checks.
fn looks_even() -> bool {
  let bucket_digits = (params.bucket_bits + 7u) / 8u;
  var densest_bucket = 1.0;
  for (var digit = 0u; digit < bucket_digits; digit++) { densest_bucket *= skew(digit); }
  // The next digit spreads a bucket over its bins.
  return (densest_bucket <= 1.05) & (skew(bucket_digits) <= 2.0);
}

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

  var passes = schedule_passes();
  var late = passes.digits | ((1u << (EARLY_PASSES * 4u)) - 1u);
  if (EARLY_PASSES != 0u) & looks_even() {
    let first = DIGITS - EARLY_PASSES;
    passes = Passes(ALL_PASSES >> (first * 4u % 32u), 0xffffffffu << (first * 8u % 32u));
    late = NO_PASSES;
  }
  schedule_store(EARLY, passes.digits);
  schedule_store(LATE, late);
  schedule_store(SORTED_BITS, passes.sorted_bits);
}
