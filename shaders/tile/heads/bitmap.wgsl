// The port `heads` has a bit for each element that starts a segment.

#include "tile/vector_heads.wgsl"

fn head_bits(first: u32, count: u32) -> u32 {
  let last_word = (max(work.count, 1u) - 1u) / 32u;
  let bits = heads_load(min(first / 32u, last_word)) >> (first % 32u);
  return bits & ((2u << (count - 1u)) - 1u);
}
