// For a sort on all of a float's bits, where only the order matters. The distance from -infinity is
// not the documented form, but takes half the instructions. NEGATION is the sign bit, or zero.

#include "value/word_key.wgsl"

const IS_FLOAT = true;

fn unflipped(stored: Key) -> Key {
  let key = stored ^ NEGATION;
  let zero = params.infinity;
  return min(select(zero + key, (zero + params.sign) - key, key >= params.sign), 2u * zero + 1u);
}
