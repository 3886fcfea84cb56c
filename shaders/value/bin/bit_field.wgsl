#include "value/key.wgsl"

fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  choose_bits(0u, 32u);
  return digit_of(key_unpack(words));
}
