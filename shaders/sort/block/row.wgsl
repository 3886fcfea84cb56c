// A block is a row.

#include "sort/parts/own_segment.wgsl"

fn find_block(group: u32) -> Block {
  let begin = group * params.row_length;
  return block_of_segment(vec2u(begin, begin + min(params.row_length, ~begin)));
}
