// The port `heads` has a bit for each element that starts a segment.
//
// Each file of this folder defines `head_bits(first, count)`: those bits for fewer than 32 elements
// from `first` on, which is a multiple of `count`. Elements past the end may have any bits.

fn head_bits(first: u32, count: u32) -> u32 {
  let last_word = (max(work.count, 1u) - 1u) / 32u;
  var bits = heads_load(min(first / 32u, last_word)) >> (first % 32u);
  if 32u % count != 0u {
    bits |= (heads_load(min(first / 32u + 1u, last_word)) << 1u) << (31u - first % 32u);
  }
  return bits % (1u << count);
}
