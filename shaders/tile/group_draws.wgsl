// An `input` for tile/visit.wgsl that is drawn as it is read: each index's group in a permutation.
// It is also written to `drawn`, which has room for whole vectors of 4, and each group's tie mask to
// `masks`.

#include "value/permutation.wgsl"

fn draw_vector(first: u32, writes: bool) -> array<array<u32, 1>, 4> {
  let groups = (work.count - 1u) / MEAN_GROUP + 1u;
  let index = first / 4u;
  let words = draws(GROUP_DRAWS, index);
  var drawn = array<array<u32, 1>, 4>();
  for (var i = 0u; i < 4u; i++) { // unroll
    drawn[i][0] = high_product(words[i], groups);
  }
  if writes {
    drawn_write_vector(index * 4u, drawn);
    if index < groups { masks_store(index, draws(TIE_DRAWS, index).x); }
  }
  return drawn;
}

fn input_read_vector(first: u32) -> array<array<u32, 1>, 4> { return draw_vector(first, true); }

fn input_read(i: u32) -> array<u32, 1> {
  var drawn = draw_vector(i, i % 4u == 0u);
  return drawn[i % 4u];
}
