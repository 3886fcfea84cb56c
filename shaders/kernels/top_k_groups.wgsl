// Writes each group's best score to `output`. A team of `params.team` threads reads a group.

#include "tile/top_k.wgsl"

var<workgroup> bests: array<Key, THREADS>;

fn better(a: Key, b: Key) -> Key { return select(a, b, precedes(b, a)); }

fn run(workgroup: u32) {
  let index = workgroup * (THREADS / params.team) + thread / params.team;
  let member = thread % params.team;
  var best = WORST;
  if index < work.count {
    let row = index / params.groups_a_row;
    let length = row_length(row);
    let first = index % params.groups_a_row * params.group_size;
    let end = min(first + params.group_size, length);
    for (var column = first + member; column < end; column += 8u * params.team) {
      for (var i = 0u; i < 8u; i++) { // unroll
        best = better(best, score(row, column + i * params.team, length));
      }
    }
  }
  bests[thread] = best;
  workgroupBarrier();
  if (member == 0u) & (index < work.count) {
    for (var i = 1u; i < params.team; i++) { best = better(best, bests[thread + i]); }
    output_write(index, key_pack(best));
  }
}
