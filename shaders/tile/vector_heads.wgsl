// `thread_heads` for a file of tile/heads that defines `head_bits(first, count)`: the bits of up to 32
// elements from `first` on. `count` is a power of two that divides `first`.

fn thread_heads(tile: u32) -> u32 {
  var bits = 0u;
  for (var row = 0u; row < ROWS; row++) { // unroll
    bits |= head_bits(vector_start(tile, row), VECTOR) << (row * VECTOR);
  }
  return bits;
}
