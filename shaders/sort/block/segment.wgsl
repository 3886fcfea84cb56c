// A block is what lies between two `offsets`. The first and the last workgroup take what lies
// outside them.

#include "sort/parts/own_segment.wgsl"

var<workgroup> highest_offset: atomic<u32>;

// An offset below an earlier one counts as that one, so segments never overlap. Many offsets have
// been scanned so that the OFFSETS_RISE. A few are all looked at here.
fn find_block(group: u32) -> Block {
  var bounds = vec2u(offsets_load(max(group, 1u) - 1u), offsets_load(min(group, work.groups - 2u)));
  bounds = select(bounds, vec2u(0u, work.count), vec2u(group) == vec2u(0u, work.groups - 1u));
  if !OFFSETS_RISE {
    var highest = 0u;
    for (var i = thread; i < group; i += THREADS) { highest = max(highest, offsets_load(i)); }
    if thread == 0u { atomicStore(&highest_offset, 0u); }
    workgroupBarrier();
    if highest > bounds.x { atomicMax(&highest_offset, highest); }
    workgroupBarrier();
    bounds.x = max(bounds.x, atomicLoad(&highest_offset));
  }
  return block_of_segment(vec2u(bounds.x, max(bounds.x, bounds.y)));
}
