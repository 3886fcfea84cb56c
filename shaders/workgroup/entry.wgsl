// Every kernel's entry point. A dispatch too long for one dimension is folded into two, which can
// leave padding workgroups at the end. The width is in `work`, because on Direct3D wgpu may give an
// indirect dispatch zeros for num_workgroups.

#include "subgroup/lanes.wgsl"

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation, @builtin(workgroup_id) id: vec3u) {
  enter(invocation);
  let group = id.y * work.width + id.x;
  if group < work.groups { run(group); }
}
