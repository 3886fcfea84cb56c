// The first step of a reduce-then-scan pass: each tile's digit counts, into `spine` digit by digit.

#include "sort/parts/count_digits.wgsl"

fn run(group: u32) {
  let tile = work.groups - 1u - group; // The scatter then finds the first tiles in the cache.
  choose_digit(params.digit);
  let count = count_tile_digits(tile * TILE, min(work.count - tile * TILE, TILE));
  if thread < (1u << RADIX_BITS) { spine_store(thread * work.groups + tile, count); }
}
