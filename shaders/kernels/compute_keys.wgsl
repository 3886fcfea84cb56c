// Writes the keys of value/computed_key.wgsl to `output`.

#include "tile/map.wgsl"

fn compute(index: u32) -> array<u32, OUTPUT_WORDS> { return keys_read(index); }

fn compute_vector(first: u32) -> array<array<u32, OUTPUT_WORDS>, VECTOR> {
  return keys_read_vector(first);
}
