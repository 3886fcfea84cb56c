// The port `heads` has a bit for each element that starts a segment.
//
// Each file of this folder defines `head_bits(first, count)`: those bits for up to 32 elements from `first`
// on. `count` is a power of two that divides `first`.
// Elements past the end may have any bits.

fn head_bits(first: u32, count: u32) -> u32 {
  let last_word = (max(work.count, 1u) - 1u) / 32u;
  let bits = heads_load(min(first / 32u, last_word)) >> (first % 32u);
  return bits & ((2u << (count - 1u)) - 1u);
}
