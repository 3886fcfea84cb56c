// Turns the stored elements of the port `input` into Values, and gives the first prefix.

fn element(words: array<u32, INPUT_WORDS>, position: u32) -> Value {
#if INPUT_IS_VALUES
  return value_unpack(words);
#else
  let index = params.first_index + position;
#if CONVERTS
  let stored = stored_unpack(words);
#elif USER_MONOID
  let stored = value_unpack(words);
#elif TRANSFORM
  let stored = operand_unpack(words);
#endif
#if USER_MONOID
  return transform(stored, index);
#elif TRANSFORM
  return lift(number_unpack(operand_pack(transform(stored, index))), index);
#else
  return lift(number_unpack(words), index);
#endif
#endif
}

fn initial() -> Value {
#if HAS_INITIAL
  return value_unpack(initial_read(0u));
#else
  return identity();
#endif
}
