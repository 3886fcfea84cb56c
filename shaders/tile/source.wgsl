// Turns the stored elements of the port `input` into Sums. src/primitives/algebra.cpp generates
// `value_at(words, index)`.

#if INPUT_IS_SUMS
fn element(words: array<u32, INPUT_WORDS>, position: u32) -> Sum { return sum_unpack(words); }
#elif SEGMENTED
#choose "tile/heads"

fn element(words: array<u32, INPUT_WORDS>, position: u32) -> Sum {
  return Sum(value_at(words, params.first_index + position), u32(is_head(position)));
}
#else
fn element(words: array<u32, INPUT_WORDS>, position: u32) -> Sum {
  return value_at(words, params.first_index + position);
}
#endif
