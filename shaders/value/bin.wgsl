// A sample's bin, by the rule that src/primitives/binning.cpp sets. A sample below the bins gives
// BELOW; one above them, or NaN, gives `params.bins` or more.

const BELOW = 0xffffffffu;

#if BY_FUNCTION
fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  return min(bin_function(stored_unpack(words), index), params.bins);
}
#else
#include "value/key.wgsl"

#if BY_BIT_FIELD
fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  choose_bits(0u, 32u);
  return digit_of(key_unpack(words));
}
#elif BY_WIDTH
// Integers of up to 32 bits, in bins of a whole width.
fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  let sample = ordered(key_unpack(words));
  let distance = sample - params.low;
  let bin = min(distance / params.width, params.bins);
  let closes = (params.closes != 0u) & (distance - 1u == params.bins * params.width - 1u) &
               (distance != 0u);
  return select(bin - u32(closes), BELOW, sample < params.low);
}
#else
// `edges` holds, for each edge, the least sample that is not below it. It leaves out edges above
// every sample.
fn search_edges(key: Key, first: u32, end: u32) -> u32 {
  if is_nan(key) { return params.bins; }
  let sample = ordered(key);
  var low = first;
  var high = end;
  while low < high {
    let middle = (low + high) / 2u;
    if precedes(sample, ordered(key_unpack(edges_read(middle)))) {
      high = middle;
    } else {
      low = middle + 1u;
    }
  }
  if (params.closes != 0u) & (low > params.bins) {
    if all(sample == ordered(key_unpack(edges_read(params.bins)))) { return params.bins - 1u; }
  }
  return low - 1u;
}

#if ESTIMATES
fn to_float(key: Key) -> f32 {
#if HALF_KEYS
  return unpack2x16float(key).x;
#elif FLOAT_KEYS
  return bitcast<f32>(key);
#else
  return f32(ordered(key));
#endif
}

// Even bins: arithmetic estimates the bin in fixed point, too high by up to twice `params.margin`.
// Only a sample that near an edge looks at the edges, and only at those within `params.reach`.
struct Estimate { bin: u32, is_sure: bool, is_moderate: bool }

fn estimate(key: Key) -> Estimate {
  let fixed = u32((to_float(key) - bitcast<f32>(params.origin)) * bitcast<f32>(params.scale) +
                  bitcast<f32>(params.bias));
  let bin = fixed >> params.fraction_bits;
  let clear_of_edges = (fixed & ((1u << params.fraction_bits) - 1u)) >= 2u * params.margin;
  // From 2^50 on the estimate could overflow, and WGSL then allows any result.
  let is_moderate = !FLOAT_KEYS | ((key & ~params.sign) < min(params.infinity, 0x58800000u));
  return Estimate(bin, clear_of_edges & (bin < params.bins) & is_moderate, is_moderate);
}

fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  let key = key_unpack(words);
  let guess = estimate(key);
  if guess.is_sure { return guess.bin; }
  let near = min(guess.bin, params.edge_count);
  let reach = select(params.edge_count, params.reach, guess.is_moderate);
  return search_edges(key, near - min(near, reach), min(near + reach + 1u, params.edge_count));
}
#else
fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  return search_edges(key_unpack(words), 0u, params.edge_count);
}
#endif
#endif
#endif
