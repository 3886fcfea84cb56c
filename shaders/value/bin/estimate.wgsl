// Even bins: arithmetic estimates the bin in fixed point, too high by up to twice `params.margin`.
// Only a sample that near an edge looks at the edges, and only at those within `params.reach`.

#include "value/edges.wgsl"

fn to_float(key: Key) -> f32 {
  if HALF_KEYS { return unpack2x16float(key).x; }
  if IS_FLOAT { return bitcast<f32>(key); }
  return f32(ordered(key));
}

struct Estimate { bin: u32, is_sure: bool, is_moderate: bool }

fn estimate(key: Key) -> Estimate {
  let fixed = u32((to_float(key) - bitcast<f32>(params.origin)) * bitcast<f32>(params.scale) +
                  bitcast<f32>(params.bias));
  let bin = fixed >> params.fraction_bits;
  let clear_of_edges = (fixed & ((1u << params.fraction_bits) - 1u)) >= 2u * params.margin;
  // From 2^50 on the estimate could overflow, and WGSL then allows any result.
  let is_moderate = !IS_FLOAT | ((key & ~params.sign) < min(params.infinity, 0x58800000u));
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
