// Writes a scanned tile to `output`.

#choose "tile/fold"
#include "tile/placed.wgsl"

#if SEGMENTED && !INPUT_IS_SUMS
// An exclusive scan gives a segment's first element the identity.
fn restarts(row: u32) -> u32 { return select(0u, heads_in_row(row), EXCLUSIVE); }

fn output_words(sum: Sum, is_first: bool) -> array<u32, OUTPUT_WORDS> {
  if is_first { return value_pack(identity()); }
  return value_pack(sum.value);
}
#else
fn restarts(row: u32) -> u32 { return 0u; }
fn output_words(sum: Sum, is_first: bool) -> array<u32, OUTPUT_WORDS> { return sum_pack(sum); }
#endif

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

fn store_tile(tile: u32, placed: Placed) {
#if MONOTONE
  carry_into_tile(placed.tile, placed.own.total, IS_SERIAL);
#endif
  for (var row = 0u; row < ROWS; row++) { // unroll
    if !MONOTONE { carry_into_vector(join(placed.tile.before, placed.own.before), row); }
    let firsts = restarts(row);
    var words = array<array<u32, OUTPUT_WORDS>, VECTOR>();
    for (var i = 0u; i < VECTOR; i++) { // unroll
      words[i] = output_words(items[row][i], (firsts & (1u << i)) != 0u);
    }
    store_vector(vector_start(tile, row), words);
  }
}
