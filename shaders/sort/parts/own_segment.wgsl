// Gives each workgroup of a segmented sort one segment.
//
// With the port `spans`, a segment that is longer than a tile is left for later. Its workgroup lists
// it for every tile that it touches (see sort/span/listed.wgsl), notes in the word after the list
// that there is one, and zeroes its `params.passes` rows of OneSweep's `status`.

#include "sort/parts/block.wgsl"
#include "sort/parts/tile.wgsl"

var<workgroup> own_bounds: vec2u;

// A tile's first span covers its first key. Its second covers the last, and starts in the tile.
fn list_spans(begin: u32, end: u32) {
#if HAS_SPANS
  let is_long = end - begin > TILE;
  let span = array<u32, 2>(select(0u, begin, is_long), select(0u, end, is_long));
  for (var tile = begin / TILE + thread; tile * TILE < end; tile += THREADS) {
    let covers_first = begin <= tile * TILE;
    if covers_first { spans_write(tile * 2u, span); }
    if min((tile + 1u) * TILE, work.count) <= end {
      spans_write(tile * 2u + 1u, array<u32, 2>(span[0], select(span[1], 0u, covers_first)));
    }
  }
  if !is_long { return; }
  if thread == 0u { spans_store(params.any_long_at, work.count); }
  for (var i = thread; i < params.passes * RADIX; i += THREADS) {
    status_store(begin / TILE * params.passes * RADIX + i, 0u);
  }
#endif
}

// `unclamped` is the same in all threads, though a compiler cannot tell.
fn block_of_segment(unclamped: vec2u) -> Block {
  if thread == 0u { own_bounds = min(unclamped, vec2u(work.count)); }
  let bounds = workgroupUniformLoad(&own_bounds);
  let count = bounds.y - bounds.x;
  if count != 0u { list_spans(bounds.x, bounds.y); }
  return Block(bounds.x, select(0u, count, count <= TILE));
}
