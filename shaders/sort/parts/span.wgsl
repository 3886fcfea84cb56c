// A *span* is the part of tile `tile` that lies in [begin, end), the segment that is being sorted.

struct Span { tile: u32, begin: u32, end: u32 } // Empty if `end` is zero.

fn span_first(span: Span) -> u32 { return max(span.begin, span.tile * TILE); }

fn span_count(span: Span) -> u32 {
  return min(span.end, (span.tile + 1u) * TILE) - span_first(span);
}

fn ends_segment(span: Span) -> bool { return (span.tile + 1u) * TILE >= span.end; }
