// Every kernel's entry point. A dispatch too long for one dimension is folded into two, which can
// leave padding workgroups at the end. The width is in `work`, because on Direct3D wgpu may give an
// indirect dispatch zeros for num_workgroups.

#include "subgroup/lanes.wgsl"

@compute @workgroup_size(THREADS)
#if SUBGROUPS
// naga's HLSL loses the built-ins of subgroups if they come only in a struct.
fn main(@builtin(local_invocation_index) index: u32, @builtin(workgroup_id) id: vec3u,
        @builtin(subgroup_id) own_subgroup: u32, @builtin(num_subgroups) subgroups: u32,
        @builtin(subgroup_invocation_id) own_lane: u32, @builtin(subgroup_size) size: u32) {
  enter(Invocation(index, own_subgroup, subgroups, own_lane, size));
#else
fn main(invocation: Invocation, @builtin(workgroup_id) id: vec3u) {
  enter(invocation);
#endif
  let group = id.y * work.width + id.x;
  if group < work.groups { run(group); }
}
