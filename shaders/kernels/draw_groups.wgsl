// Writes each index's group to `output`, which has room for whole runs of 4, and each group's tie
// mask to `masks`.

#include "value/permutation.wgsl"

fn run(group: u32) {
  let groups = (work.count - 1u) / MEAN_GROUP + 1u;
  for (var row = 0u; row < ROWS; row++) {
    let block = (group * ROWS + row) * THREADS + thread;
    if block * 4u >= work.count { return; }
    let words = draws(GROUP_DRAWS, block);
    var drawn = array<array<u32, 1>, 4>();
    for (var i = 0u; i < 4u; i++) { // unroll
      drawn[i][0] = high_product(words[i], groups);
    }
    output_write_run(block * 4u, drawn);
    if block < groups { masks_store(block, draws(TIE_DRAWS, block).x); }
  }
}
