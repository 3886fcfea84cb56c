// Adds the samples of `input` to the counters in `output`, through counters in workgroup memory.
// It counts `params.window` bins from `params.first_bin` on.
//
// If the bins fit there, each has `params.copies` counters, which keep threads apart. Otherwise the
// counters are a cache: the first bin to want one keeps it, and the others go straight to `output`.
// A bin that is wanted often is wanted early, so the fullest bins are the ones that get a counter.

#include "tile/visit.wgsl"
#include "value/bin.wgsl"

var<workgroup> counters: array<atomic<u32>, COUNTERS>;

#if CACHES
var<workgroup> owners: array<atomic<u32>, COUNTERS>; // A bin plus one, or zero.

fn clear(counter: u32) {
  atomicStore(&counters[counter], 0u);
  atomicStore(&owners[counter], 0u);
}

fn count_sample(bin: u32) {
  let counter = ((bin * 0x9e3779b1u) >> 16u) % COUNTERS;
  var owner = atomicLoad(&owners[counter]);
  if owner == 0u {
    _ = atomicCompareExchangeWeak(&owners[counter], 0u, bin + 1u);
    owner = atomicLoad(&owners[counter]);
  }
  if owner == bin + 1u { atomicAdd(&counters[counter], 1u); } else { output_add(bin, 1u); }
}

fn flush() {
  for (var i = thread; i < COUNTERS; i += THREADS) {
    let count = atomicLoad(&counters[i]);
    if count != 0u { output_add(atomicLoad(&owners[i]) - 1u, count); }
  }
}
#else
fn counter_of(bin: u32) -> u32 { return bin * params.copies + (thread & (params.copies - 1u)); }
fn clear(counter: u32) { atomicStore(&counters[counter], 0u); }
fn count_sample(bin: u32) { atomicAdd(&counters[counter_of(bin)], 1u); }

// If it HAS_SPARE, the last counter takes what is not to be counted. That is faster than a branch.
fn count_if(is_counted: bool, bin: u32) {
  let own = select(bin - params.first_bin, bin, ONE_WINDOW);
  atomicAdd(&counters[select(COUNTERS - 1u, counter_of(own), is_counted & (ONE_WINDOW | (own < params.window)))], 1u);
}

// The sum of one of the rows of `copies` counters.
fn total(row: u32, copies: u32) -> u32 {
  var count = 0u;
  for (var i = 0u; i < copies; i++) {
    count += atomicLoad(&counters[row * copies + ((thread + i) & (copies - 1u))]);
  }
  return count;
}

fn flush() {
  for (var bin = thread; bin < params.window; bin += THREADS) {
    let count = total(bin, params.copies);
    if count != 0u { output_add(bin, count); }
  }
}
#endif

fn clear_all() {
  for (var i = thread; i < COUNTERS; i += THREADS) { clear(i); }
  workgroupBarrier();
}

#if BY_VALUES
// Bytes come too fast to find a bin for each. Their 256 values are counted, and then binned.
const VALUE_COPIES = 1u << firstLeadingBit(COUNTERS / 256u);

fn visit(words: array<u32, INPUT_WORDS>, i: u32) {
  atomicAdd(&counters[words[0] * VALUE_COPIES + thread % VALUE_COPIES], 1u);
}

fn bin_values() {
  var counts = array<u32, 2>();
  for (var value = thread; value < 256u; value += THREADS) {
    counts[value / THREADS] = total(value, VALUE_COPIES);
  }
  workgroupBarrier();
  clear_all();
  for (var value = thread; value < 256u; value += THREADS) {
    let bin = bin_of(array(value), 0u);
    if bin < params.bins { atomicAdd(&counters[counter_of(bin)], counts[value / THREADS]); }
  }
  workgroupBarrier();
}
#else
fn visit(words: array<u32, INPUT_WORDS>, i: u32) {
  let bin = bin_of(words, params.first_index + i);
#if HAS_SPARE
  count_if(bin < params.bins, bin);
#else
  if bin - params.first_bin < params.window { count_sample(bin - params.first_bin); }
#endif
}

fn bin_values() {}
#endif

#if HAS_QUICK_VISIT
fn quick_visit(words: array<u32, INPUT_WORDS>) -> bool {
  let guess = estimate(key_unpack(words));
  count_if(guess.is_sure, guess.bin);
  return guess.is_sure;
}
#endif

fn run(group: u32) {
  clear_all();
  visit_all(0u, work.count, group, work.groups);
  workgroupBarrier();
  bin_values();
  flush();
}
