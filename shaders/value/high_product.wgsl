// The high word of a 64-bit product, which WGSL has no operator for.
fn high_product(a: u32, b: u32) -> u32 {
  let middle = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let carry = ((a & 0xffffu) * (b >> 16u) + (middle & 0xffffu)) >> 16u;
  return (a >> 16u) * (b >> 16u) + (middle >> 16u) + carry;
}
