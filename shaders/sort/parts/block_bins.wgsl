// Ranks a block of 32-bit keys by bins between their least and their greatest. Keys that crowd some
// bins, as floats do, are spread by their own histogram and counted again.

#include "sort/parts/even_ranks.wgsl"
#include "sort/parts/tile.wgsl"

const TIE_BITS = BIN_BITS;
const_assert TILE <= BINS;
const LONGEST_BIN = 16u;

// The least key, inverted, and the greatest.
var<workgroup> extremes: array<atomic<u32>, 2>;
var<workgroup> has_long_bin: atomic<u32>;
var<workgroup> outcome: u32;

fn is_key(item: u32) -> bool { return has_position(item); }
fn tie_break(item: u32) -> u32 { return position(item); }

const RANKED = 33u;

// Counts `top_bits` in cleared bins. Returns RANKED if no bin is long, and else `otherwise`.
fn count_bins(otherwise: u32) -> u32 {
  if warp_takes_part() {
    var highest = 0u;
    for (var i = 0u; i < ITEMS; i++) { // unroll
      add_to_bin(i, top_bits[i]);
      highest = max(highest, ranks[i]);
    }
    if highest > LONGEST_BIN { atomicStore(&has_long_bin, 1u); }
  }
  workgroupBarrier();
  if thread == 0u { outcome = select(RANKED, otherwise, atomicExchange(&has_long_bin, 0u) != 0u); }
  return workgroupUniformLoad(&outcome);
}

// Stretches each bin over as many bins as it has keys. Keys keep their order, and distinct ones stay
// distinct.
fn spread_keys() {
  const WIDTH = 1u << (32u - BIN_BITS);
  scan_bins();
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let bin = atomicLoad(&staging[counter_of(i)]);
    top_bits[i] = (bin & 0xffffu) * WIDTH + (bin >> 16u) * (top_bits[i] % WIDTH);
  }
  workgroupBarrier();
  clear_bins();
  workgroupBarrier();
}

// Returns RANKED, with `ranks` set, or else how many low bits of the bit range vary. Either way
// `staging` is free.
fn rank_by_bins() -> u32 {
  clear_bins();
  if thread < 2u { atomicStore(&extremes[thread], 0u); }
  if thread == 0u { atomicStore(&has_long_bin, 0u); }
  workgroupBarrier();
  var own = vec2u();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    top_bits[i] = sort_field(keys[i]);
    if is_key(i) { own = max(own, vec2u(~top_bits[i], top_bits[i])); }
  }
  atomicMax(&extremes[0], own.x);
  atomicMax(&extremes[1], own.y);
  workgroupBarrier();

  let least = ~atomicLoad(&extremes[0]);
  let greatest = atomicLoad(&extremes[1]);
  let shift = countLeadingZeros((greatest - least) | 1u);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    top_bits[i] = (top_bits[i] - least) << shift;
  }
  var result = count_bins(32u - countLeadingZeros((least ^ greatest) >> params.begin_bit));
  // Keys that differ in few bits crowd bins by being equal, and need few passes.
  if SPREADS_KEYS & (result != RANKED) & (result > 16u) {
    spread_keys();
    result = count_bins(result);
  }
  if result == RANKED {
    rank_in_bins(place_keys());
    workgroupBarrier();
  }
  return result;
}
