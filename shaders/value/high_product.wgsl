// The high word of a 64-bit product, which WGSL has no operator for.
fn high_product(a: u32, b: u32) -> u32 {
  let x = vec2u(a & 0xffffu, a >> 16u);
  let y = vec2u(b & 0xffffu, b >> 16u);
  let middle = x.y * y.x + ((x.x * y.x) >> 16u);
  // For some constants the middle terms cannot overflow, and need not be added in halves.
  if y.x + y.y <= 0xffffu { return x.y * y.y + ((middle + x.x * y.y) >> 16u); }
  return x.y * y.y + (middle >> 16u) + ((x.x * y.y + (middle & 0xffffu)) >> 16u);
}
