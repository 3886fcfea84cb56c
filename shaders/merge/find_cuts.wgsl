// Writes each tile's cut, a team for each. parts/cuts.wgsl says what that is.

#include "merge/parts/team.wgsl"

fn run(group: u32) {
  let tile = (group * THREADS + thread) / TEAM;
  let exists = tile * TILE < work.count;
  let cut = find_cut(tile, exists);
  if exists & (thread % TEAM == 0u) { cuts_store(tile, cut); }
}
