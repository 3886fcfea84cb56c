// Prefetches the tile's own values. To prefetch later keys as well is slower.

#include "sort/parts/prefetch.wgsl"

fn prefetch_word(at: u32) -> u32 {
  // With TILE for a bound, a compiler moves the load up to the keys', which is slower.
  if at < tile_count { return values_in_load(tile_first + at); }
  return 0u;
}
