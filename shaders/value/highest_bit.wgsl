// `firstLeadingBit` of a word that is not zero, for inner loops: Tint turns the built-in into about 20
// instructions. With no two neighbouring bits left, the conversion cannot round up to the next power of two.
fn highest_bit(word: u32) -> u32 {
  if MAY_BE_TINT { return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u; }
  return firstLeadingBit(word);
}
