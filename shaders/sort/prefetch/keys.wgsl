// Prefetches the keys of the tile that will start when this one ends, LOOK_AHEAD tiles on.

#include "sort/parts/prefetch.wgsl"

fn prefetch_word(at: u32) -> u32 {
  let index = tile_first + LOOK_AHEAD * TILE + at;
  if (at < TILE) & (index < work.count) { return keys_in_load(index); }
  return 0u;
}
