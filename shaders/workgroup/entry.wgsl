// Every kernel's entry point. A dispatch too long for one dimension is folded into two, which can
// leave padding workgroups at the end.

#include "subgroup/lanes.wgsl"

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation, @builtin(workgroup_id) id: vec3u,
        @builtin(num_workgroups) grid: vec3u) {
  enter(invocation);
  let group = id.y * grid.x + id.x;
  if group < work.groups { run(group); }
}
