// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), keyed by `params.seed_low` and `seed_high`.

#include "value/high_product.wgsl"

fn philox(counter: vec4u) -> vec4u {
  var x = counter;
  var key = vec2u(params.seed_low, params.seed_high);
  for (var round = 0u; round < 10u; round++) { // unroll
    x = vec4u(high_product(x.z, 0xcd9e8d57u) ^ x.y ^ key.x, x.z * 0xcd9e8d57u,
              high_product(x.x, 0xd2511f53u) ^ x.w ^ key.y, x.x * 0xd2511f53u);
    key += vec2u(0x9e3779b9u, 0xbb67ae85u);
  }
  return x;
}
