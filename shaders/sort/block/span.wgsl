// A block is a span: all of a small input, or one of the parts that sort/merge.wgsl then merges.
//
// Each file of this folder defines `find_block(group)`.

#choose "sort/span"
#include "sort/parts/block.wgsl"

fn find_block(group: u32) -> Block {
  let span = find_span(group);
  return Block(span_first(span), select(span_count(span), 0u, span.end == 0u));
}
