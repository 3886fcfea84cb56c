// Segments are runs of equal `keys`. A later kernel may take the bits from `heads`, by saved.wgsl.

#include "tile/key_changes.wgsl"

fn key_start(tile: u32, row: u32) -> u32 { return vector_start(tile, row); }

fn thread_heads(tile: u32) -> u32 {
  let bits = compare_keys(tile);
  heads_store(tile * THREADS + thread, bits);
  return bits;
}
