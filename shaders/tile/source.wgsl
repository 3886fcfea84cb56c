// Turns the stored elements of the port `input` into Sums.

#if INPUT_IS_SUMS
fn element(words: array<u32, INPUT_WORDS>, position: u32) -> Sum { return sum_unpack(words); }
#else
fn value_at(words: array<u32, INPUT_WORDS>, index: u32) -> Value {
#if CONVERTS
  let stored = stored_unpack(words);
#elif USER_MONOID
  let stored = value_unpack(words);
#elif TRANSFORM
  let stored = operand_unpack(words);
#endif
#if USER_MONOID && TRANSFORM
  return transform(stored, index);
#elif USER_MONOID
  return stored;
#elif TRANSFORM
  return lift(number_unpack(operand_pack(transform(stored, index))), index);
#else
  return lift(number_unpack(words), index);
#endif
}

#if SEGMENTED
#include "tile/heads.wgsl"
#endif

fn element(words: array<u32, INPUT_WORDS>, position: u32) -> Sum {
  let value = value_at(words, params.first_index + position);
#if SEGMENTED
  return Sum(value, u32(is_head(position)));
#else
  return value;
#endif
}
#endif
