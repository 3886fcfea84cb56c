// The whole input is one segment.
//
// Each file of this folder defines `find_span(group)`, the span that a workgroup takes, and
// `span_of_key(index)`.

#include "sort/parts/span.wgsl"

// The last tile may be partial and so slow, but it needs no other: it goes first.
fn find_span(group: u32) -> Span {
  return Span(select(group - 1u, (work.count - 1u) / TILE, group == 0u), 0u, work.count);
}

fn span_of_key(index: u32) -> Span { return Span(index / TILE, 0u, work.count); }
