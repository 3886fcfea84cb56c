// Which keys a workgroup of a sort takes: the part of tile `tile` that lies in [begin, end), the
// segment that is being sorted. That is the whole input, unless the port `spans` lists the long
// segments of a segmented sort, of which a tile touches at most two.

struct Span { tile: u32, begin: u32, end: u32 } // Empty if `end` is zero.

fn find_span(group: u32) -> Span {
#if HAS_SPANS
  let bounds = spans_read(group);
  return Span(group / 2u, bounds[0], bounds[1]);
#else
  // The last tile may be partial and so slow, but it needs no other: it goes first.
  return Span(select(group - 1u, (work.count - 1u) / TILE, group == 0u), 0u, work.count);
#endif
}

fn span_first(span: Span) -> u32 { return max(span.begin, span.tile * TILE); }
fn span_count(span: Span) -> u32 {
  return min(span.end, (span.tile + 1u) * TILE) - span_first(span);
}
fn ends_segment(span: Span) -> bool { return (span.tile + 1u) * TILE >= span.end; }

#if HAS_STATUS
// In OneSweep's `status`, the first of the rows that hold the segment's digit offsets.
fn offsets_row(span: Span) -> u32 { return span.begin / TILE * params.passes; }
#endif
