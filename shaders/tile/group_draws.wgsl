// An `input` for tile/visit.wgsl that is drawn as it is read: each index's group in a permutation.
// It is also written to `drawn`, which has room for whole runs of 4, and each group's tie mask to
// `masks`.

#include "value/permutation.wgsl"

fn draw_run(first: u32, writes: bool) -> array<array<u32, 1>, 4> {
  let groups = (work.count - 1u) / MEAN_GROUP + 1u;
  let block = first / 4u;
  let words = draws(GROUP_DRAWS, block);
  var drawn = array<array<u32, 1>, 4>();
  for (var i = 0u; i < 4u; i++) { // unroll
    drawn[i][0] = high_product(words[i], groups);
  }
  if writes {
    drawn_write_vector(block * 4u, drawn);
    if block < groups { masks_store(block, draws(TIE_DRAWS, block).x); }
  }
  return drawn;
}

fn input_read_vector(first: u32) -> array<array<u32, 1>, 4> { return draw_run(first, true); }

fn input_read(i: u32) -> array<u32, 1> {
  var drawn = draw_run(i, i % 4u == 0u);
  return drawn[i % 4u];
}
