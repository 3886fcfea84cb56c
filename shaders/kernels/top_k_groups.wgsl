// Writes each group's best score to `output`. `params.readers` threads read a group.

#include "tile/top_k.wgsl"

var<workgroup> bests: array<Key, THREADS>;

fn better(a: Key, b: Key) -> Key { return select(a, b, precedes(b, a)); }

fn run(workgroup: u32) {
  let index = workgroup * (THREADS / params.readers) + thread / params.readers;
  let reader = thread % params.readers;
  var best = WORST;
  if index < work.count {
    let row = index / params.groups_per_row;
    let length = row_length(row);
    let first = index % params.groups_per_row * params.group_size;
    let end = min(first + params.group_size, length);
    for (var column = first + reader; column < end; column += 8u * params.readers) {
      for (var i = 0u; i < 8u; i++) { // unroll
        best = better(best, score(row, column + i * params.readers, length));
      }
    }
  }
  bests[thread] = best;
  workgroupBarrier();
  if (reader == 0u) & (index < work.count) {
    for (var i = 1u; i < params.readers; i++) { best = better(best, bests[thread + i]); }
    output_write(index, key_pack(best));
  }
}
