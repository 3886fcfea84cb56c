// Writes the tree over `work.count` keys. A thread writes the same entry of every level.

#include "search/levels.wgsl"

fn run(group: u32) {
  let entry = group * THREADS + thread;
  var start = 0u;
  for (var level = params.levels; level != 0u; level--) {
    if entry < level_length(level, work.count) {
      tree_write(start + entry, keys_read(min((entry + 1u) << (level * FANOUT_BITS), work.count) - 1u));
    }
    start += level_length(level, params.capacity);
  }
}
