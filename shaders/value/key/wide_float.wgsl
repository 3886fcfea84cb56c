// NEGATION is the sign bit, or zero.

#include "value/wide_key.wgsl"

const IS_FLOAT = true;

fn unflipped(key: Key) -> Key {
  const SIGN = 0x80000000u;
  let magnitude = (key.y & ~SIGN) | u32(key.x != 0u); // Enough of it to tell zeros and NaNs.
  let if_negative = select(0u, ~0u, ((key.y ^ NEGATION) >= SIGN) & (magnitude != 0u));
  let if_nan = select(0u, ~0u, magnitude > 0x7ff00000u);
  return (vec2u(key.x, key.y | SIGN) ^ vec2u(if_negative)) | vec2u(if_nan);
}
