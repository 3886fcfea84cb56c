// Sets the bit of each segment's first element in the zeroed bitmap `heads`, from `offsets` or for
// rows. Whatever the offsets hold, the bitmap cuts the elements into segments. A thread takes ITEMS
// neighbouring offsets, so that one atomic serves all that share a word.

fn offset(segment: u32) -> u32 {
#if HAS_OFFSETS
  return offsets_load(min(segment, work.count));
#else
  return min(segment, max(work.count, 1u) - 1u) * params.row_length;
#endif
}

fn run(group: u32) {
  let first = (group * THREADS + thread) * ITEMS;
  if (first >= work.count) & (first != 0u) { return; }
  let elements = elements_load(0u);
  var ends = array<u32, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    ends[i] = offset(first + i + 1u);
  }
  if (first == 0u) & (elements != 0u) {
    heads_or(0u, 1u);
    if offset(0u) < elements { heads_or(offset(0u) / 32u, 1u << (offset(0u) % 32u)); }
  }
  var bits = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if ends[i] < elements { bits |= 1u << (ends[i] % 32u); }
    let is_last_of_word = (i + 1u == ITEMS) | (ends[min(i + 1u, ITEMS - 1u)] / 32u != ends[i] / 32u);
    if is_last_of_word & (bits != 0u) {
      heads_or(ends[i] / 32u, bits);
      bits = 0u;
    }
  }
}
