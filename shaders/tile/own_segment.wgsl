// Gives each workgroup of a segmented sort one segment: a row, or what lies between two `offsets`.
// The first and the last workgroup then take what lies outside those.
//
// With the port `spans`, a segment that is longer than a tile is left for later. Its workgroup
// lists it for every tile that it touches (see tile/span.wgsl), and zeroes OneSweep's `status`.

#include "tile/radix_tile.wgsl"

var<workgroup> own_bounds: vec2u;

#if HAS_OFFSETS
var<workgroup> highest_offset: atomic<u32>;

// An offset below an earlier one counts as that, so segments never overlap. Many offsets have been
// scanned to that end; a few are looked at here.
fn read_bounds(group: u32) -> vec2u {
  var bounds = vec2u(offsets_load(max(group, 1u) - 1u), offsets_load(min(group, work.groups - 2u)));
  bounds = select(bounds, vec2u(0u, work.count), vec2u(group) == vec2u(0u, work.groups - 1u));
#if !OFFSETS_RISE
  var highest = 0u;
  for (var i = thread; i < group; i += THREADS) { highest = max(highest, offsets_load(i)); }
  if thread == 0u { atomicStore(&highest_offset, 0u); }
  workgroupBarrier();
  if highest > bounds.x { atomicMax(&highest_offset, highest); }
  workgroupBarrier();
  bounds.x = max(bounds.x, atomicLoad(&highest_offset));
#endif
  return vec2u(bounds.x, max(bounds.x, bounds.y));
}
#else
fn read_bounds(group: u32) -> vec2u {
  let begin = group * params.row_length;
  return vec2u(begin, begin + min(params.row_length, ~begin));
}
#endif

#if HAS_SPANS
// A tile's first span covers its first key. Its second covers the last, and starts in the tile.
fn list_spans(begin: u32, end: u32) {
  let is_long = end - begin > TILE;
  let span = array<u32, 2>(select(0u, begin, is_long), select(0u, end, is_long));
  for (var tile = begin / TILE + thread; tile * TILE < end; tile += THREADS) {
    let covers_first = begin <= tile * TILE;
    if covers_first { spans_write(tile * 2u, span); }
    if min((tile + 1u) * TILE, work.count) <= end {
      spans_write(tile * 2u + 1u, array<u32, 2>(span[0], select(span[1], 0u, covers_first)));
    }
  }
#if HAS_STATUS
  if !is_long { return; }
  if thread == 0u { spans_store(params.any_long_at, work.count); }
  for (var i = thread; i < params.passes * RADIX; i += THREADS) {
    status_store(begin / TILE * params.passes * RADIX + i, 0u);
  }
#endif
}
#endif

// Returns whether the workgroup has a segment to sort, which is then its tile.
fn choose_segment(group: u32) -> bool {
  let clamped = min(read_bounds(group), vec2u(work.count));
  if thread == 0u { own_bounds = clamped; }
  let bounds = workgroupUniformLoad(&own_bounds);
  if bounds.x == bounds.y { return false; }
#if HAS_SPANS
  list_spans(bounds.x, bounds.y);
#endif
  choose_tile(bounds.x, bounds.y - bounds.x);
  return bounds.y - bounds.x <= TILE;
}
