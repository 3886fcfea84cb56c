// Writes a scanned tile, whose `items` still lack what comes `before` their subgroup's part.

#include "tile/scan.wgsl"
#if SUBGROUPS && VECTORS_OF_WORDS && !OUTPUT_BY_VECTORS
#include "subgroup/transpose.wgsl"
#endif

#if ONLY_TAILS
// A segmented reduction: the last element of each segment holds its total. It goes to `output` by
// the segment's number or, if empty segments make that unknown, by the element's.
fn store_sum(i: u32, sum: Sum) {
#if HAS_OUTPUT_KEYS
  if is_head(i) { output_keys_write(sum.heads - 1u, keys_read(i)); }
#endif
  let is_last = i + 1u == work.count;
#if HAS_OUTPUT
  if is_last | is_head(min(i + 1u, work.count - 1u)) {
    output_write(select(sum.heads - 1u, i, TAILS_STAY), value_pack(sum.value));
  }
#endif
  if is_last { output_count_store(0u, sum.heads); }
}

fn store_tile(tile: u32, before: Sum) {
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < VECTOR; i++) { // unroll
      let index = vector_start(tile, row) + i;
      if index < work.count { store_sum(index, join(before, items[row][i])); }
    }
  }
}
#else
fn output_words(i: u32, sum: Sum) -> array<u32, OUTPUT_WORDS> {
#if SEGMENTED && !INPUT_IS_SUMS
#if EXCLUSIVE
  if is_head(i) { return value_pack(identity()); }
#endif
  return value_pack(sum.value);
#else
  return sum_pack(sum);
#endif
}

fn store_tile(tile: u32, before: Sum) {
  for (var row = 0u; row < ROWS; row++) { // unroll
    let first = vector_start(tile, row);
    var words = array<array<u32, OUTPUT_WORDS>, VECTOR>();
    for (var i = 0u; i < VECTOR; i++) { // unroll
      words[i] = output_words(min(first + i, work.count - 1u), join(before, items[row][i]));
    }
#if SUBGROUPS && VECTORS_OF_WORDS && !OUTPUT_BY_VECTORS
    // Single words are stored fastest where neighbouring lanes write neighbours.
    let rows = vectors_to_rows(vec4u(words[0][0], words[1][0], words[2][0], words[3][0]));
    for (var i = 0u; i < 4u; i++) { // unroll
      let index = first - lane * 3u + i * lanes;
      if index < work.count { output_store(index, rows[i]); }
    }
#else
    if first + VECTOR <= work.count {
      output_write_vector(first, words);
    } else if first < work.count {
      output_write_partial_vector(first, words, work.count - first);
    }
#endif
  }
}
#endif
