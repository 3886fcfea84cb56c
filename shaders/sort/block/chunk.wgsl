// A block is a chunk that sort/network/list.wgsl has listed.

#include "sort/parts/block.wgsl"
#include "sort/parts/chunk.wgsl"

var<workgroup> own_chunk: Chunk;

fn find_block(group: u32) -> Block {
  if thread == 0u { own_chunk = read_chunk(group); }
  let chunk = workgroupUniformLoad(&own_chunk);
  to_spare = merges_of(chunk) % 2u == 1u;
  return Block(chunk.first, min(chunk.end - chunk.first, CHUNK_KEYS));
}
