// Decides from the digits' offsets in `status` whether a hybrid sort takes its shortcut. `counts`
// gets the number of keys for the shortcut, and the number for all the passes.
//
// Each digit's own counts cannot prove that groups are small, so kernels/sort_finish.wgsl checks.

const RADIX = 256u;
const_assert THREADS == RADIX;

var<workgroup> largest: array<atomic<u32>, 8>; // By digit, from the top.

fn offset(digit: u32, value: u32) -> u32 {
  let row = params.digits - 1u - digit;
  return select(status_load(row * RADIX + value % RADIX) & 0x3fffffffu, work.count, value == RADIX);
}

// How many times its share the digit's most frequent value has, beyond what chance gives.
fn crowding(digit: u32) -> f32 {
  let mean = f32(work.count) / f32(RADIX);
  return max((f32(atomicLoad(&largest[digit])) - 4.0 * sqrt(mean)) / mean, 1.0);
}

fn run(group: u32) {
  if thread < 8u { atomicStore(&largest[thread], 0u); }
  workgroupBarrier();
  let group_digits = (params.group_bits + 7u) / 8u;
  for (var digit = 0u; digit <= group_digits; digit++) {
    atomicMax(&largest[digit], offset(digit, thread + 1u) - offset(digit, thread));
  }
  workgroupBarrier();
  if thread != 0u { return; }

  var densest_group = 1.0;
  for (var digit = 0u; digit < group_digits; digit++) { densest_group *= crowding(digit); }
  // The next digit spreads a group over its bins.
  let is_even = (densest_group <= 1.05) & (crowding(group_digits) <= 2.0);
  counts_store(0u, select(0u, work.count, is_even));
  counts_store(1u, select(work.count, 0u, is_even));
}
