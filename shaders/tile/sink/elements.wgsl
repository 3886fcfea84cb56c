// Writes every element to `output`.
//
// Each file of this folder defines `store_tile(tile, before)`, for a scanned tile whose `items` still
// lack what comes `before` their subgroup's part.

#include "tile/scan.wgsl"

fn output_words(i: u32, sum: Sum) -> array<u32, OUTPUT_WORDS> {
#if SEGMENTED && !INPUT_IS_SUMS
  if EXCLUSIVE {
    if is_head(i) { return value_pack(identity()); }
  }
  return value_pack(sum.value);
#else
  return sum_pack(sum);
#endif
}

#if SUBGROUPS && VECTORS_OF_WORDS && !OUTPUT_BY_VECTORS
#include "subgroup/transpose.wgsl"

// Single words are stored fastest where neighbouring lanes write neighbours.
fn store_vector(first: u32, words: array<array<u32, 1>, 4>) {
  let rows = vectors_to_rows(vec4u(words[0][0], words[1][0], words[2][0], words[3][0]));
  for (var i = 0u; i < 4u; i++) { // unroll
    let index = first - lane * 3u + i * lanes;
    if index < work.count { output_store(index, rows[i]); }
  }
}
#else
fn store_vector(first: u32, words: array<array<u32, OUTPUT_WORDS>, VECTOR>) {
  if first + VECTOR <= work.count {
    output_write_vector(first, words);
  } else if first < work.count {
    output_write_partial_vector(first, words, work.count - first);
  }
}
#endif

fn store_tile(tile: u32, before: Sum) {
  for (var row = 0u; row < ROWS; row++) { // unroll
    let first = vector_start(tile, row);
    var words = array<array<u32, OUTPUT_WORDS>, VECTOR>();
    for (var i = 0u; i < VECTOR; i++) { // unroll
      words[i] = output_words(min(first + i, work.count - 1u), join(before, items[row][i]));
    }
    store_vector(first, words);
  }
}
