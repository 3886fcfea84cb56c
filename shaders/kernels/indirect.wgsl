// Writes the arguments of an indirect command for `work.count` elements.

#include "value/grid.wgsl"

fn run(group: u32) {
  if thread != 0u { return; }
  var words = array<u32, OUTPUT_WORDS>();
  if DISPATCH {
    let grid = fold_grid(ceil_div(work.count, params.per_element), params.max_groups);
    words[0] = grid.x;
    words[1] = grid.y;
    words[2] = 1u;
  } else if INSTANCES {
    words[0] = params.per_element;
    words[1] = work.count;
  } else {
    words[0] = min(work.count, 0xffffffffu / params.per_element) * params.per_element;
    words[1] = 1u;
  }
  output_write(0u, words);
}
