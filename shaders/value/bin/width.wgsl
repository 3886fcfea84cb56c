// Integers in bins of a whole width, which together span less than 2^32.

#include "value/key.wgsl"

fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  let sample = ordered(key_unpack(words));
#if WIDE_KEYS
  let low = vec2u(params.low, params.low_high);
  let distance = sample.x - low.x;
  if sample.y - low.y != u32(sample.x < low.x) { return select(params.bins, BELOW, precedes(sample, low)); }
#else
  let low = params.low;
  let distance = sample - low;
#endif
#if WIDTH_IS_POWER_OF_TWO
  let bin = min(distance >> firstTrailingBit(params.width), params.bins);
#else
  let bin = min(distance / params.width, params.bins);
#endif
  let closes = CLOSES & (distance - 1u == params.bins * params.width - 1u) & (distance != 0u);
  return select(bin - u32(closes), BELOW, precedes(sample, low));
}
