// A counting step on about one bin for each of a workgroup's keys, with its counters in `staging`:
//
//     clear_bins(); barrier; add to `counter(bin)` for each key; barrier; scan_bins(); barrier;

#include "sort/parts/staging.wgsl"

const BINS = THREADS * BINS_PER_THREAD;
const_assert BINS == 1u << BIN_BITS;

// A padding word after every 32 counters keeps their scan off each other's banks.
const_assert BINS + BINS / 32u <= COUNTER_WORDS;
fn counter(bin: u32) -> u32 { return bin + (bin >> 5u); }

fn clear_bins() {
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    atomicStore(&staging[counter(thread * BINS_PER_THREAD) + i], 0u);
  }
}

// Each counter becomes its bin's length above its start.
fn scan_bins() {
  var counts = array<u32, BINS_PER_THREAD>();
  var sum = 0u;
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    counts[i] = atomicLoad(&staging[counter(thread * BINS_PER_THREAD) + i]);
    sum += counts[i];
  }
  var start = workgroup_scan(sum).before;
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    atomicStore(&staging[counter(thread * BINS_PER_THREAD) + i], (counts[i] << 16u) + start);
    start += counts[i];
  }
}

// Moves a word of each key to its rank, where `staging` has it after this.
fn stage_by_rank(words: array<u32, ITEMS>) {
  var held = words;
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[ranks[i]], held[i]);
  }
  workgroupBarrier();
}
