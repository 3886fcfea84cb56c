// Ranks a workgroup's keys when they are spread evenly. One counting pass on their top BIN_BITS
// leaves about one key in each bin, and then each key counts the smaller ones in its bin. That
// costs the same for any key width, and does not depend on the order of atomics.
//
//     clear_bins(); barrier; add_to_bin() for each item; scan_bins(); barrier;
//     rank_in_bins(place_keys());
//
// The kernel defines `is_member(item)`, and `tie_break(item)`: distinct numbers of TIE_BITS.

#include "workgroup/scan.wgsl"

const BINS = THREADS * BINS_A_THREAD;
const_assert BINS == 1u << BIN_BITS;
const NOWHERE = THREADS * ITEMS; // The rank of all that are no members.
const LAST = NOWHERE + 1u;       // Holds a key that is smaller than none.
const TIE_MASK = (1u << TIE_BITS) - 1u;

// Counters, then keys, then whatever the kernel moves. A padding word after every 32 counters
// keeps their scan off each other's banks.
const BIN_SORT_WORDS = max(BINS + BINS / 32u, LAST + 1u);

// Otherwise these are tile/radix_tile.wgsl's.
#if !TRIES_BINS
var<workgroup> staging: array<atomic<u32>, BIN_SORT_WORDS>;
var<private> ranks: array<u32, ITEMS>;
#endif

// A key's top 32 bits. `place_keys` drops the bin's from the top and puts the tie-break below.
var<private> prefixes: array<u32, ITEMS>;
var<private> starts: array<u32, ITEMS>;  // Of each key's bin.
var<private> lengths: array<u32, ITEMS>; // Zero for all that are no members.

fn counter(bin: u32) -> u32 { return bin + bin / 32u; }
fn counter_of(item: u32) -> u32 { return counter(prefixes[item] >> (32u - BIN_BITS)); }

fn clear_bins() {
  for (var i = 0u; i < BINS_A_THREAD; i++) { // unroll
    atomicStore(&staging[counter(thread * BINS_A_THREAD) + i], 0u);
  }
}

fn add_to_bin(item: u32, prefix: u32) {
  prefixes[item] = prefix;
  ranks[item] = atomicAdd(&staging[counter_of(item)], u32(is_member(item)));
}

// Each counter becomes its bin's length above its start. Returns the longest that the thread saw.
fn scan_bins() -> u32 {
  workgroupBarrier();
  var counts = array<u32, BINS_A_THREAD>();
  var sum = 0u;
  var longest = 0u;
  for (var i = 0u; i < BINS_A_THREAD; i++) { // unroll
    counts[i] = atomicLoad(&staging[counter(thread * BINS_A_THREAD) + i]);
    sum += counts[i];
    longest = max(longest, counts[i]);
  }
  var start = workgroup_scan(sum).before;
  for (var i = 0u; i < BINS_A_THREAD; i++) { // unroll
    atomicStore(&staging[counter(thread * BINS_A_THREAD) + i], (counts[i] << 16u) + start);
    start += counts[i];
  }
  return longest;
}

// Needs a barrier after `scan_bins`. Returns the length of the longest bin of the thread's keys.
fn place_keys() -> u32 {
  var longest = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let bin = select(NOWHERE, atomicLoad(&staging[counter_of(i)]), is_member(i));
    starts[i] = bin & 0xffffu;
    lengths[i] = bin >> 16u;
    longest = max(longest, lengths[i]);
    prefixes[i] = ((prefixes[i] << BIN_BITS) & ~TIE_MASK) | tie_break(i);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[min(starts[i] + ranks[i], NOWHERE)], prefixes[i]);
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
      ranks[i] += u32(other < prefixes[i]);
      nearest = min(nearest, (other ^ prefixes[i]) - 1u);
    }
  }
  return nearest < TIE_MASK;
}

// Moves a word of each member to its rank, where `staging` has it after this.
fn stage_by_rank(words: array<u32, ITEMS>) {
  var held = words;
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[ranks[i]], held[i]);
  }
  workgroupBarrier();
}
