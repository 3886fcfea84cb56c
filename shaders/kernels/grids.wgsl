// Turns a GPU count into the `work` uniform and the indirect arguments of every dispatch that
// follows it. An entry of `table` holds a Grid, as src/core/extent.hpp defines it.
// It may also clear the port `zeroed`, to save a dispatch.

#include "value/grid.wgsl"

fn run(group: u32) {
#if HAS_ZEROED
  for (var i = group * THREADS + thread; i < params.zeroed_words; i += work.groups * THREADS) {
    zeroed_store_word(i / ZEROED_WORDS, i % ZEROED_WORDS, 0u);
  }
#endif
  if (group != 0u) | (thread >= work.count) { return; }
  let entry = table_read(thread);
  if entry[0] == 0u { return; }
  var count = min(count_load(0u), params.capacity);
  for (var step = 0u; step < 3u; step++) { // unroll
    count = ceil_div(count, entry[3u + 2u * step]) * entry[4u + 2u * step];
  }
  let groups = clamp(ceil_div(count, entry[0]), entry[1], entry[2]);
  let grid = fold_grid(groups, params.max_groups);
  slots_store_word(thread, 0u, count);
  slots_store_word(thread, 1u, groups);
  slots_store_word(thread, 2u, grid.x);
  slots_store_word(thread, 4u, grid.x);
  slots_store_word(thread, 5u, grid.y);
  slots_store_word(thread, 6u, 1u);
}
