// Prepares OneSweep's `status` (see tile/digit_look_back.wgsl) from one read of the keys: row d,
// zeroed beforehand, gets the output offsets for digit d, and the first pass's rows are cleared.
//
// A sum of scans is the scan of the sums, so each workgroup adds its own scanned counts and no
// further kernel is needed.

#include "workgroup/scan.wgsl"
#include "value/key.wgsl"

const RADIX = 1u << RADIX_BITS;
const CHUNK = THREADS * ROWS * RUN;
const INCLUSIVE = 0x80000000u;

var<workgroup> counts: array<atomic<u32>, DIGITS * RADIX>;

fn count_key(words: array<u32, KEYS_IN_WORDS>) {
  let bits = ordered(key_unpack(words));
  for (var d = 0u; d < DIGITS; d++) { // unroll
    choose_digit(d);
    atomicAdd(&counts[d * RADIX + digit_of_ordered(bits)], 1u);
  }
}

fn count_chunk(first: u32) {
  if first + CHUNK > work.count {
    for (var i = first + thread; i < work.count; i += THREADS) { count_key(keys_in_read(i)); }
    return;
  }
  var runs = array<array<array<u32, KEYS_IN_WORDS>, RUN>, ROWS>();
  for (var row = 0u; row < ROWS; row++) { // unroll
    runs[row] = keys_in_read_run(first + (row * THREADS + thread) * RUN);
  }
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < RUN; i++) { // unroll
      count_key(runs[row][i]);
    }
  }
}

fn run(group: u32) {
  for (var i = thread; i < DIGITS * RADIX; i += THREADS) { atomicStore(&counts[i], 0u); }
  workgroupBarrier();
  for (var first = group * CHUNK; first < work.count; first += work.groups * CHUNK) {
    count_chunk(first);
  }

  let words = ((work.count - 1u) / params.pass_tile + 1u) * RADIX;
  for (var i = group * THREADS + thread; i < words; i += work.groups * THREADS) {
    status_store(params.rows * RADIX + i, 0u);
  }

  // One scan serves all digits: each has counted the same keys, so digit d starts at d times their
  // number.
  workgroupBarrier();
  var earlier = array<u32, COUNTS_A_THREAD>();
  var sum = 0u;
  for (var i = 0u; i < COUNTS_A_THREAD; i++) { // unroll
    let index = thread * COUNTS_A_THREAD + i;
    earlier[i] = sum;
    if index < DIGITS * RADIX { sum += atomicLoad(&counts[index]); }
  }
  let scanned = workgroup_scan(sum);
  let keys_counted = scanned.total / DIGITS;
  for (var i = 0u; i < COUNTS_A_THREAD; i++) { // unroll
    let index = thread * COUNTS_A_THREAD + i;
    let offset = scanned.before + earlier[i] - index / RADIX * keys_counted;
    if index < DIGITS * RADIX { status_add(index, offset | select(0u, INCLUSIVE, group == 0u)); }
  }
}
