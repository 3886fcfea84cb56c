// Integers of up to 32 bits, in bins of a whole width.

#include "value/key.wgsl"

fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  let sample = ordered(key_unpack(words));
  let distance = sample - params.low;
  let bin = min(distance / params.width, params.bins);
  let closes = (params.closes != 0u) & (distance - 1u == params.bins * params.width - 1u) &
               (distance != 0u);
  return select(bin - u32(closes), BELOW, sample < params.low);
}
