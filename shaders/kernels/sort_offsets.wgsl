// Prepares OneSweep's `status` (see tile/digit_look_back.wgsl) from one read of the keys: a
// segment's row d, zeroed beforehand, gets the output offsets for digit d, and the first pass's
// rows are cleared.
//
// A sum of scans is the scan of the sums, so each workgroup adds its own scanned counts and no
// further kernel is needed.

#include "workgroup/scan.wgsl"
#include "tile/span.wgsl"
#include "tile/visit.wgsl"
#include "value/key.wgsl"
#if GLANCES
#include "tile/key_set.wgsl"
#endif

const RADIX = 1u << RADIX_BITS;
const INCLUSIVE = 0x80000000u;

// Digits are counted GROUP at a time. Neighbouring threads start at different digits of a group,
// and use different COPIES of the counters, so that with 32 columns no two meet in a bank.
const COLUMNS = GROUP * COPIES;

var<workgroup> counts: array<atomic<u32>, GROUPS * RADIX * COLUMNS>;

fn counter(group: u32, digit: u32, value: u32, copy: u32) -> u32 {
  return (group * RADIX + value) * COLUMNS + (digit * COPIES + copy);
}

fn visit(words: array<u32, INPUT_WORDS>, index: u32) {
  for (var group = 0u; group < GROUPS; group++) { // unroll
    choose_bits(group * GROUP * RADIX_BITS, GROUP * RADIX_BITS);
    let field = digit_of(key_unpack(words));
    for (var turn = 0u; turn < GROUP; turn++) { // unroll
      let digit = (thread + turn) % GROUP;
      let value = (field >> (digit * RADIX_BITS)) % RADIX;
      atomicAdd(&counts[counter(group, digit, value, thread / GROUP % COPIES)], 1u);
    }
  }
}

// `index` is digit * RADIX + value.
fn total_count(index: u32) -> u32 {
  let digit = index / RADIX;
  var sum = 0u;
  for (var i = 0u; i < COPIES; i++) { // unroll
    let copy = (thread + i) % COPIES;
    sum += atomicLoad(&counts[counter(digit / GROUP, digit % GROUP, index % RADIX, copy)]);
  }
  return sum;
}

fn run(group: u32) {
#if HAS_SPANS
  let span = find_span(group);
  if span.end == 0u { return; }
  let is_first = span_first(span) == span.begin;
#else
  let span = Span(0u, 0u, work.count);
  let is_first = group == 0u;
#endif
  for (var i = thread; i < GROUPS * RADIX * COLUMNS; i += THREADS) { atomicStore(&counts[i], 0u); }
#if GLANCES
  clear_set();
#endif
  workgroupBarrier();
#if HAS_SPANS
  visit_all(span_first(span), span_first(span) + span_count(span), 0u, 1u);
  if thread < RADIX { status_store((params.rows + span.tile) * RADIX + thread, 0u); }
#else
  visit_all(0u, work.count, group, work.groups);
  let words = ((work.count - 1u) / TILE + 1u) * RADIX;
  for (var i = group * THREADS + thread; i < words; i += work.groups * THREADS) {
    status_store(params.rows * RADIX + i, 0u);
  }
#endif

  // One scan serves all digits: each has counted the same keys, so digit d starts at d times their
  // number.
  workgroupBarrier();
#if GLANCES
  publish_set(DIGITS * RADIX);
#endif
  var earlier = array<u32, COUNTS_A_THREAD>();
  var sum = 0u;
  for (var i = 0u; i < COUNTS_A_THREAD; i++) { // unroll
    let index = thread * COUNTS_A_THREAD + i;
    earlier[i] = sum;
    if index < DIGITS * RADIX { sum += total_count(index); }
  }
  let scanned = workgroup_scan(sum);
  let keys_counted = scanned.total / DIGITS;
  for (var i = 0u; i < COUNTS_A_THREAD; i++) { // unroll
    let index = thread * COUNTS_A_THREAD + i;
    let offset = scanned.before + earlier[i] - index / RADIX * keys_counted;
    if index < DIGITS * RADIX {
      status_add(offsets_row(span) * RADIX + index,
                 offset + select(0u, span.begin + INCLUSIVE, is_first));
    }
  }
}
