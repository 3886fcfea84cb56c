// Prepares OneSweep's `status` (see sort/prefix/look_back.wgsl) from one read of the keys: a
// segment's row d, zeroed beforehand, gets the output offsets for digit d, and the first pass's
// rows are cleared.
//
// A sum of scans is the scan of the sums, so each workgroup adds its own scanned counts and no
// further kernel is needed.

#choose "sort/span"
#include "tile/visit.wgsl"
#include "value/key.wgsl"
#include "workgroup/scan.wgsl"

const RADIX = 1u << RADIX_BITS;
const INCLUSIVE = 0x80000000u;

// Digits are counted in BATCHES of BATCH. Neighbouring threads start at different digits of a batch,
// and use different COPIES of the counters, so that with 32 columns no two meet in a bank.
const COLUMNS = BATCH * COPIES;

var<workgroup> counts: array<atomic<u32>, BATCHES * RADIX * COLUMNS>;

fn counter(batch: u32, digit: u32, value: u32, copy: u32) -> u32 {
  return (batch * RADIX + value) * COLUMNS + (digit * COPIES + copy);
}

fn visit(words: array<u32, INPUT_WORDS>, index: u32) {
  for (var batch = 0u; batch < BATCHES; batch++) { // unroll
    choose_bits(batch * BATCH * RADIX_BITS, BATCH * RADIX_BITS);
    let field = digit_of(key_unpack(words));
    for (var turn = 0u; turn < BATCH; turn++) { // unroll
      let digit = (thread + turn) % BATCH;
      let value = (field >> (digit * RADIX_BITS)) % RADIX;
      atomicAdd(&counts[counter(batch, digit, value, thread / BATCH % COPIES)], 1u);
    }
  }
}

// `index` is digit * RADIX + value.
fn total_count(index: u32) -> u32 {
  let digit = index / RADIX;
  var sum = 0u;
  for (var i = 0u; i < COPIES; i++) { // unroll
    let copy = (thread + i) % COPIES;
    sum += atomicLoad(&counts[counter(digit / BATCH, digit % BATCH, index % RADIX, copy)]);
  }
  return sum;
}

// The workgroups of a segmented sort take a span each. Otherwise all share the whole input.
struct Share { span: Span, begin: u32, end: u32, group: u32, groups: u32 }

fn share_of(group: u32) -> Share {
  if !HAS_SPANS { return Share(Span(0u, 0u, work.count), 0u, work.count, group, work.groups); }
  let span = find_span(group);
  return Share(span, span_first(span), span_first(span) + span_count(span), 0u, 1u);
}

fn run(group: u32) {
  let share = share_of(group);
  let span = share.span;
  if span.end == 0u { return; }
  for (var i = thread; i < BATCHES * RADIX * COLUMNS; i += THREADS) { atomicStore(&counts[i], 0u); }
  workgroupBarrier();
  visit_all(share.begin, share.end, share.group, share.groups);

  // Clear the first pass's rows.
  let end = ((share.end - 1u) / TILE + 1u) * RADIX;
  for (var i = span.tile * RADIX + share.group * THREADS + thread; i < end; i += share.groups * THREADS) {
    status_store(params.rows * RADIX + i, 0u);
  }

  // One scan serves all digits: each has counted the same keys, so digit d starts at d times their
  // number.
  workgroupBarrier();
  var earlier = array<u32, COUNTS_PER_THREAD>();
  var sum = 0u;
  for (var i = 0u; i < COUNTS_PER_THREAD; i++) { // unroll
    let index = thread * COUNTS_PER_THREAD + i;
    earlier[i] = sum;
    if index < DIGITS * RADIX { sum += total_count(index); }
  }
  let scanned = workgroup_scan(sum);
  let is_first = (share.begin == span.begin) & (share.group == 0u);
  let keys_counted = scanned.total / DIGITS;
  for (var i = 0u; i < COUNTS_PER_THREAD; i++) { // unroll
    let index = thread * COUNTS_PER_THREAD + i;
    let offset = scanned.before + earlier[i] - index / RADIX * keys_counted;
    if index < DIGITS * RADIX {
      status_add(span.begin / TILE * DIGITS * RADIX + index,
                 offset + select(0u, span.begin + INCLUSIVE, is_first));
    }
  }
}
