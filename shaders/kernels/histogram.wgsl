// Adds the samples of `input` to the counters in `output`, through counters in workgroup memory.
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

fn flush() {
  for (var bin = thread; bin < params.bins; bin += THREADS) {
    var count = 0u;
    for (var i = 0u; i < params.copies; i++) {
      count += atomicLoad(&counters[bin * params.copies + ((thread + i) & (params.copies - 1u))]);
    }
    if count != 0u { output_add(bin, count); }
  }
}
#endif

fn visit(words: array<u32, INPUT_WORDS>, i: u32) {
  let bin = bin_of(words, params.first_index + i);
  if bin < params.bins { count_sample(bin); }
}

#if HAS_QUICK_VISIT
// A doubtful sample goes to the last counter, which is spare. That is faster than a branch.
fn quick_visit(words: array<u32, INPUT_WORDS>) -> bool {
  let guess = estimate(key_unpack(words));
  atomicAdd(&counters[select(COUNTERS - 1u, counter_of(guess.bin), guess.is_sure)], 1u);
  return guess.is_sure;
}
#endif

fn run(group: u32) {
  for (var i = thread; i < COUNTERS; i += THREADS) { clear(i); }
  workgroupBarrier();
  visit_all(0u, work.count, group, work.groups);
  workgroupBarrier();
  flush();
}
