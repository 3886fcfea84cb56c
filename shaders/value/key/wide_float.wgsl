// NEGATION is the sign bit, or zero.

#include "value/wide_key.wgsl"

const IS_FLOAT = true;

fn unflipped(key: Key) -> Key {
  var bits = key ^ vec2u(0u, NEGATION);
  bits ^= select(vec2u(0u, params.sign), vec2u(params.ones), bits.y >= params.sign);
  bits = select(bits, vec2u(0u, params.sign), ((key.y & ~params.sign) | key.x) == 0u);
  return select(bits, vec2u(params.ones), is_nan(key));
}
