// Draws each splat as a Gaussian on a quad (Zwicker et al., "EWA Splatting"), back to front.

@group(0) @binding(2) var<storage> order: array<u32>;

// Standard deviations from a quad's centre to its edges.
const REACH = 2.8;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) colour: vec4f,
  @location(1) deviations: vec2f,
}

fn rotate(q: vec4f, v: vec3f) -> vec3f { return v + 2.0 * cross(q.yzw, cross(q.yzw, v) + q.x * v); }

// The splat's covariance on the screen, in pixels.
fn covariance(splat: Splat, p: vec3f) -> mat2x2f {
  let q = normalize(unpack4x8unorm(splat.rotation) * 255.0 - 128.0);
  let s = vector(splat.scale);
  let axes = mat3x3f(rotate(q, vec3f(s.x, 0, 0)), rotate(q, vec3f(0, s.y, 0)), rotate(q, vec3f(0, 0, s.z)));
  let jacobian = mat3x2f(vec2f(1, 0), vec2f(0, 1), -p.xy / p.z) * (camera.focal / p.z);
  let projected = jacobian * transpose(camera.axes) * axes;
  // The diagonal keeps a splat from falling between pixels.
  return projected * transpose(projected) + mat2x2f(0.3, 0, 0, 0.3);
}

@vertex
fn corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
  let splat = splats[order[instance]];
  let p = in_view_space(splat);
  let c = covariance(splat, p);

  // The Cholesky factor maps the unit circle to the splat's ellipse.
  let x = vec2f(c[0].x, c[0].y) * inverseSqrt(c[0].x);
  let factor = mat2x2f(x, vec2f(0, sqrt(max(c[1].y - x.y * x.y, 0.0))));
  let deviations = REACH * (2.0 * vec2f(vec2u(vertex & 1u, vertex >> 1u)) - 1.0);
  let pixel = p.xy * camera.focal / p.z + factor * deviations;
  return Corner(vec4f(pixel / camera.half_size, 0, 1), unpack4x8unorm(splat.colour), deviations);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
  let edge = exp(-0.5 * REACH * REACH);
  let weight = (exp(-0.5 * dot(corner.deviations, corner.deviations)) - edge) / (1.0 - edge);
  return vec4f(corner.colour.rgb, 1) * corner.colour.a * max(weight, 0.0);
}
