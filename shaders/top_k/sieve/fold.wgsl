// Finds each strand's best from those of its parts, with a thread for each part.

#include "top_k/parts/entry.wgsl"

var<workgroup> bests: array<Entry, THREADS>;

fn run(group: u32) {
  let index = group * THREADS + thread;
  var best = entry_unpack(parts_read(min(index, work.count - 1u)));
  // Each round joins four, which is enough for 256 parts.
  for (var round = 0u; round < 4u; round++) { // unroll
    let step = 1u << (2u * round);
    if step < params.parts {
      let span = min(4u * step, params.parts);
      if thread % step == 0u { bests[thread] = best; }
      workgroupBarrier();
      if (thread & (span - 1u)) == 0u {
        for (var i = 0u; i < 4u; i++) { // unroll
          best = best_of(best, bests[thread + min(i * step, span - step)]);
        }
      }
    }
  }
  if (index < work.count) & (index % params.parts == 0u) { strands_write(index / params.parts, entry_pack(best)); }
}
