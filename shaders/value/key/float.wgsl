#include "value/word_key.wgsl"

const IS_FLOAT = true;

fn unflipped(key: Key) -> Key {
  let bits = select(key | params.sign, key ^ params.ones, key > params.sign);
  return select(bits, params.ones, is_nan(key));
}
