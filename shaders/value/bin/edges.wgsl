#include "value/edges.wgsl"

fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  return search_edges(key_unpack(words), 0u, params.edge_count);
}
