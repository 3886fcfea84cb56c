// Where a core runs one workgroup at a time, it idles while that loads. So while it ranks, a pass
// reads one word in every 64 bytes of what comes next, which brings all of them into the cache. The
// including file defines `prefetch_word(position)`.

#include "sort/parts/tile.wgsl"

var<private> prefetched: array<u32, PREFETCHES>;

fn start_prefetch() {
  for (var i = 0u; i < PREFETCHES; i++) { // unroll
    prefetched[i] = prefetch_word(slot(i) * 16u);
  }
}

// WGSL has no prefetch, and a compiler drops a load that nothing uses. It cannot know that this
// store never happens, since counts are below 2^30.
fn finish_prefetch() {
  var words = 0u;
  for (var i = 0u; i < PREFETCHES; i++) { // unroll
    words |= prefetched[i];
  }
  if (words & (work.count >> 30u)) != 0u { atomicStore(&staging[0], 0u); }
}
