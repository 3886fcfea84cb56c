// Where a core runs one workgroup at a time, it idles while that loads. So while it ranks, a pass
// touches every 64 bytes of what comes next, which brings those into the cache: its own values or
// else the keys of the tile that will start when this one ends. Both at once are slower.

#include "tile/radix_tile.wgsl"

#if PREFETCHES
var<private> prefetched: array<u32, PREFETCHES>;

fn prefetch() {
  for (var i = 0u; i < PREFETCHES; i++) { // unroll
    let at = slot(i) * 16u;
#if HAS_VALUES_IN
    // With TILE for a bound, a compiler moves the load up to the keys', which is slower.
    if at < tile_count { prefetched[i] = values_in_load(tile_first + at); }
#else
    let index = tile_first + LOOK_AHEAD * TILE + at;
    if (at < TILE) & (index < work.count) { prefetched[i] = keys_in_load(index); }
#endif
  }
}

// True, since counts are below 2^30. A compiler cannot know that, and so keeps the loads.
fn has_prefetched() -> bool {
  var words = 0u;
  for (var i = 0u; i < PREFETCHES; i++) { // unroll
    words |= prefetched[i];
  }
  return (words & (work.count >> 30u)) == 0u;
}
#else
fn prefetch() {}
fn has_prefetched() -> bool { return true; }
#endif
