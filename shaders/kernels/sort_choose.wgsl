// Writes a long sort's `schedule`: it decides from the digits' offsets in `status` which passes can
// be left out, and whether a HYBRID sort takes its shortcut.

#include "value/schedule.wgsl"

const RADIX = 256u;
const_assert THREADS == RADIX;

var<workgroup> largest: array<atomic<u32>, DIGITS>; // Each digit's largest count.

fn offset(digit: u32, value: u32) -> u32 {
  let word = status_load(digit * RADIX + value % RADIX);
  return select(word & 0x3fffffffu, work.count, value == RADIX);
}

#if COLLECTS_KEYS
// Keys are ordered by the highest digit in which they differ. This has a bit for each digit that is
// that for some two keys, or for all if tile/key_set.wgsl overflowed.
var<workgroup> deciding: atomic<u32>;
var<workgroup> members: array<u32, RADIX>;
var<workgroup> member_count: atomic<u32>;
var<private> member: u32;

fn load_members() {
  member = status_load(DIGITS * RADIX + thread);
  if thread == 0u {
    atomicStore(&deciding, 0u - status_load((DIGITS + 1u) * RADIX));
    atomicStore(&member_count, 0u);
  }
}

fn deciding_digit(other: u32) -> u32 {
  return u32(member != other) << (firstLeadingBit(member ^ other) / 8u);
}

fn compare_members() {
  var earlier = 0u;
  if member != 0u {
    earlier = atomicAdd(&member_count, 1u);
    members[earlier] = member;
  }
  workgroupBarrier();
  var digits = deciding_digit(0u);
  for (var i = 0u; i < earlier; i++) { digits |= deciding_digit(members[i]); }
  if digits != 0u { atomicOr(&deciding, digits); }
}

fn decides(digit: u32) -> bool { return (atomicLoad(&deciding) >> digit) % 2u != 0u; }
#else
fn load_members() {}
fn compare_members() {}
fn decides(digit: u32) -> bool { return true; }
#endif

fn is_spare(digit: u32) -> bool {
  return (atomicLoad(&largest[digit]) == work.count) | !decides(digit);
}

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
  load_members();
  var counts = array<u32, DIGITS>();
  for (var digit = 0u; digit < DIGITS; digit++) { // unroll
    counts[digit] = offset(digit, thread + 1u) - offset(digit, thread);
  }
  workgroupBarrier();
  for (var digit = 0u; digit < DIGITS; digit++) { // unroll
    atomicMax(&largest[digit], counts[digit]);
  }
  compare_members();
  workgroupBarrier();
  if thread != 0u { return; }

  var passes = schedule_passes();
  var late = passes.digits | ((1u << (EARLY_PASSES * 4u)) - 1u);
  if looks_even() {
    let first = DIGITS - EARLY_PASSES;
    passes = Passes(ALL_PASSES >> (first * 4u % 32u), 0xffffffffu << (first * 8u % 32u));
    late = NO_PASSES;
  }
  schedule_store(EARLY, passes.digits);
  schedule_store(LATE, late);
  schedule_store(SORTED_BITS, passes.sorted_bits);
}
