// Counts a tile's keys in bins that are spaced evenly between two bounds, and gives each key its token.
//
// A token is the bits of a key's fraction that tell it from others in its bin, above its position. The
// tokens of a bin span less than half of a word's range, but may wrap around.

#include "sort/finish/field.wgsl"
#include "sort/finish/line.wgsl"
#include "sort/finish/votes.wgsl"
#include "sort/parts/bins.wgsl"

const SKIPS_EMPTY_WARPS = true;
const POSITIONS = (1u << POSITION_BITS) - 1u;

// Leaves the bin's counter in `ranks`, above how many keys came to it earlier, which it returns.
fn add_to_bin(item: u32, bin: u32, bits: u32) -> u32 {
  tokens[item] = (bits & ~POSITIONS) | position(item);
  let at = select(counter(thread), counter(bin), has_position(item));
  let earlier = atomicAdd(&staging[at], u32(has_position(item)));
  ranks[item] = (counter(bin) << 16u) + earlier;
  return earlier;
}

fn add_evenly(item: u32, line: Line) -> u32 {
  let fraction = fraction_of(line, rank_field(keys[item]));
  return add_to_bin(item, part_of(line, fraction), fraction << (BIN_BITS - 2u));
}

// Returns whether keys found few enough others in their bins, on average for every thread. `staging` must be free.
fn bin_evenly(line: Line) -> bool {
  forget_addresses();
  clear_votes();
  clear_bins();
  workgroupBarrier();
  var met = 0u;
  ranks = array<u32, ITEMS>();
  if warp_takes_part() {
    // Atomics on one counter take turns, so a thread gives up at once if its first key meets a crowd.
    met = add_evenly(0u, line);
    if met >= EVEN_BIN_KEYS {
      met *= ITEMS;
    } else {
      for (var i = 0u; i < ITEMS; i++) { // unroll
        if i != 0u { met += add_evenly(i, line); }
      }
    }
  }
  return !any_thread(met >= EVEN_BIN_KEYS * ITEMS);
}
