// Ranks a workgroup's keys when they are spread evenly. One counting pass on their top BIN_BITS
// leaves about one key in each bin, and then each key counts the smaller ones in its bin. That
// costs the same for any key width, and does not depend on the order of atomics.
//
//     clear_bins(); barrier; add_to_bin() for each item; scan_bins(); barrier;
//     rank_in_bins(place_keys());
//
// The kernel defines `is_key(item)`, and `tie_break(item)`: distinct numbers of TIE_BITS.

#include "sort/parts/staging.wgsl"

const BINS = THREADS * BINS_PER_THREAD;
const_assert BINS == 1u << BIN_BITS;
const NOWHERE = THREADS * ITEMS; // The rank of every item that is no key.
const LAST = NOWHERE + 1u;       // Holds a key that is smaller than none.
const TIE_MASK = (1u << TIE_BITS) - 1u;

// A padding word after every 32 counters keeps their scan off each other's banks.
const_assert BINS + BINS / 32u <= COUNTER_WORDS && LAST < STAGING_WORDS;

// A key's top 32 bits. `place_keys` drops the bin's from the top and puts the tie-break below.
var<private> top_bits: array<u32, ITEMS>;
var<private> starts: array<u32, ITEMS>;  // Of each key's bin.
var<private> lengths: array<u32, ITEMS>; // Zero for an item that is no key.

fn counter(bin: u32) -> u32 { return bin + bin / 32u; }
fn counter_of(item: u32) -> u32 { return counter(top_bits[item] >> (32u - BIN_BITS)); }

fn clear_bins() {
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    atomicStore(&staging[counter(thread * BINS_PER_THREAD) + i], 0u);
  }
}

fn add_to_bin(item: u32, bits: u32) {
  top_bits[item] = bits;
  ranks[item] = atomicAdd(&staging[counter_of(item)], u32(is_key(item)));
}

// Each counter becomes its bin's length above its start. Returns the longest that the thread saw.
fn scan_bins() -> u32 {
  workgroupBarrier();
  var counts = array<u32, BINS_PER_THREAD>();
  var sum = 0u;
  var longest = 0u;
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    counts[i] = atomicLoad(&staging[counter(thread * BINS_PER_THREAD) + i]);
    sum += counts[i];
    longest = max(longest, counts[i]);
  }
  var start = workgroup_scan(sum).before;
  for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
    atomicStore(&staging[counter(thread * BINS_PER_THREAD) + i], (counts[i] << 16u) + start);
    start += counts[i];
  }
  return longest;
}

// Needs a barrier after `scan_bins`. Returns the length of the longest bin of the thread's keys.
fn place_keys() -> u32 {
  var longest = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let bin = select(NOWHERE, atomicLoad(&staging[counter_of(i)]), is_key(i));
    starts[i] = bin & 0xffffu;
    lengths[i] = bin >> 16u;
    longest = max(longest, lengths[i]);
    top_bits[i] = ((top_bits[i] << BIN_BITS) & ~TIE_MASK) | tie_break(i);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[min(starts[i] + ranks[i], NOWHERE)], top_bits[i]);
    ranks[i] = starts[i];
  }
  if thread == 0u { atomicStore(&staging[LAST], 0xffffffffu); }
  workgroupBarrier();
  return longest;
}

// Sets `ranks`. Returns whether a tie-break may have decided for any of the thread's keys.
fn rank_in_bins(longest: u32) -> bool {
  var nearest = 0xffffffffu; // Less one, so that a key is not near itself.
  for (var step = 0u; step < longest; step++) {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      let other = atomicLoad(&staging[select(LAST, starts[i] + step, step < lengths[i])]);
      ranks[i] += u32(other < top_bits[i]);
      nearest = min(nearest, (other ^ top_bits[i]) - 1u);
    }
  }
  return nearest < TIE_MASK;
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
