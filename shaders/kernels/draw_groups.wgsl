// Writes each index's group to `output`, which has room for whole runs of 4.

#include "value/permutation.wgsl"

fn run(group: u32) {
  for (var row = 0u; row < ROWS; row++) {
    let block = (group * ROWS + row) * THREADS + thread;
    if block * 4u >= work.count { return; }
    let groups = draws(GROUP_DRAWS, block) & vec4u((1u << group_bits()) - 1u);
    output_write_run(block * 4u, array(array(groups.x), array(groups.y), array(groups.z), array(groups.w)));
  }
}
