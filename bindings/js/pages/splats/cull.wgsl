// Writes each splat's depth, or zero if it is out of sight.

@group(0) @binding(2) var<storage, read_write> depths: array<f32>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&splats); i += groups.x * 128u) {
    let p = in_view_space(splats[i]);
    // The margin keeps splats whose centres are just off the screen.
    let inside = all(abs(p.xy) * camera.focal < 1.3 * camera.half_size * p.z);
    depths[i] = select(0.0, p.z, inside && p.z > camera.near);
  }
}
