// Ranks a workgroup's 32-bit keys when they are spread evenly. A counting step on their top BIN_BITS
// leaves about one key in each bin, and then each key counts the smaller ones in its bin. That does
// not depend on the order of atomics.
//
//     clear_bins(); barrier; add_to_bin() for each item; barrier; rank_in_bins(place_keys());
//
// The kernel defines `is_key(item)`, and `tie_break(item)`: distinct numbers of TIE_BITS.

#include "sort/parts/bins.wgsl"

const NOWHERE = THREADS * ITEMS; // The rank of every item that is no key.
const LAST = NOWHERE + 1u;       // Holds a key that is smaller than none.
const TIE_MASK = (1u << TIE_BITS) - 1u;
const_assert LAST < STAGING_WORDS;

// A key's 32 bits. `place_keys` drops the bin's from the top and puts the tie-break below.
var<private> top_bits: array<u32, ITEMS>;
var<private> starts: array<u32, ITEMS>;  // Of each key's bin.
var<private> lengths: array<u32, ITEMS>; // Zero for an item that is no key.

fn counter_of(item: u32) -> u32 { return counter(top_bits[item] >> (32u - BIN_BITS)); }

fn add_to_bin(item: u32, bits: u32) {
  top_bits[item] = bits;
  ranks[item] = atomicAdd(&staging[counter_of(item)], u32(is_key(item)));
}

// Needs a barrier after `add_to_bin`. Returns the length of the longest bin of the thread's keys.
fn place_keys() -> u32 {
  scan_bins();
  workgroupBarrier();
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

// Sets `ranks`.
fn rank_in_bins(longest: u32) {
  for (var step = 0u; step < longest; step++) {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      let other = atomicLoad(&staging[select(LAST, starts[i] + step, step < lengths[i])]);
      ranks[i] += u32(other < top_bits[i]);
    }
  }
}
