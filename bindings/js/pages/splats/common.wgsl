// A record of a .splat file.
struct Splat {
  position: array<f32, 3>,
  scale: array<f32, 3>,
  colour: u32,   // RGBA bytes.
  rotation: u32, // A quaternion's w, x, y and z, as bytes around 128.
}

struct Camera {
  axes: mat3x3f, // Right, up and forward.
  eye: vec3f,
  near: f32,
  half_size: vec2f, // Pixels.
  focal: f32,       // Pixels.
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage> splats: array<Splat>;

fn vector(v: array<f32, 3>) -> vec3f { return vec3f(v[0], v[1], v[2]); }

fn in_view_space(splat: Splat) -> vec3f {
  return (vector(splat.position) - camera.eye) * camera.axes;
}
