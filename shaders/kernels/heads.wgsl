// Sets the bit of each segment's first element in the zeroed bitmap `heads`. Whatever `offsets` hold,
// the bitmap cuts the elements into segments. A thread takes ITEMS neighbouring offsets, so that one
// atomic serves all that share a word.

fn run(group: u32) {
  let first = (group * THREADS + thread) * ITEMS;
  if (first >= work.count) & (first != 0u) { return; }
  let elements = elements_load(0u);
  var starts = array<array<u32, 1>, ITEMS>();
  if first + ITEMS <= work.count {
    starts = offsets_read_vector(first);
  } else {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      starts[i] = offsets_read(min(first + i, work.count));
    }
  }
  if (first == 0u) & (elements != 0u) {
    let end = offsets_load(work.count);
    heads_or(0u, 1u);
    if end < elements { heads_or(end / 32u, 1u << (end % 32u)); }
  }
  var bits = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let start = starts[i][0];
    if start < elements { bits |= 1u << (start % 32u); }
    let is_last_of_word = (i + 1u == ITEMS) | (starts[min(i + 1u, ITEMS - 1u)][0] / 32u != start / 32u);
    if is_last_of_word & (bits != 0u) {
      heads_or(start / 32u, bits);
      bits = 0u;
    }
  }
}
