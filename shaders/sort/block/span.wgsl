// A block is a span: all of a small input, or one of the parts that sort/merge.wgsl then merges.
//
// Each file of this folder defines `find_block(group)`, HAS_SEGMENTS, and `segment_of(index, group)`:
// the number of a key's segment within its block.

#choose "sort/span"
#include "sort/parts/block.wgsl"

const HAS_SEGMENTS = false;
fn segment_of(index: u32, group: u32) -> u32 { return 0u; }

fn find_block(group: u32) -> Block {
  let span = find_span(group);
  return Block(span_first(span), select(span_count(span), 0u, span.end == 0u), 0u);
}
