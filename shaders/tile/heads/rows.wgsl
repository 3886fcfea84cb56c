// Segments are rows. `params.row_heads` has a bit at each multiple of their length.

#include "tile/vector_heads.wgsl"

fn head_bits(first: u32, count: u32) -> u32 {
  let nearest = params.row_length - 1u - (first + params.row_length - 1u) % params.row_length;
  return select(0u, params.row_heads << nearest, nearest < count) & ((2u << (count - 1u)) - 1u);
}
