// Only the long segments of a segmented sort. A tile touches at most two, and the port `spans` lists
// both for each tile.

#include "sort/parts/span.wgsl"

fn find_span(group: u32) -> Span {
  let bounds = spans_read(group);
  return Span(group / 2u, bounds[0], bounds[1]);
}

// The key is in no long segment unless it lies between the result's `begin` and `end`.
fn span_of_key(index: u32) -> Span {
  let first = find_span(index / TILE * 2u);
  if index < first.end { return first; }
  return find_span(index / TILE * 2u + 1u);
}
