// Even bins: arithmetic estimates the bin in fixed point, too high by up to twice `params.margin`.
// Only a sample that near an edge looks at the edges, and only at those within `params.reach`.

#include "value/edges.wgsl"

// From 2^50 on the estimate could overflow, and WGSL then allows any result.
#if WIDE_KEYS
fn is_moderate(key: Key) -> bool { return (key.y & ~params.sign) < 0x43100000u; }

// Cuts an f64 short.
fn to_float(key: Key) -> f32 {
  let magnitude = clamp(key.y & ~params.sign, 0x38000000u, 0x43100000u) - 0x38000000u;
  return bitcast<f32>((key.y & params.sign) | (magnitude << 3u) | (key.x >> 29u));
}
#else
fn is_moderate(key: Key) -> bool {
  return !IS_FLOAT | ((key & ~params.sign) < min(params.infinity, 0x58800000u >> FLOAT_SHIFT));
}

fn to_float(key: Key) -> f32 {
  if HALF_KEYS { return unpack2x16float(key).x; }
  if IS_FLOAT { return bitcast<f32>(key << FLOAT_SHIFT); } // A bf16 is the high half of one.
  if SIGNED_WORDS { return f32(bitcast<i32>(key)); }
  return f32(ordered(key));
}
#endif

struct Estimate { bin: u32, is_sure: bool }

fn estimate(key: Key) -> Estimate {
  let fixed = u32((to_float(key) - bitcast<f32>(params.origin)) * bitcast<f32>(params.scale) +
                  bitcast<f32>(params.bias));
  let bin = fixed >> params.fraction_bits;
  let clear_of_edges = (fixed & ((1u << params.fraction_bits) - 1u)) >= 2u * params.margin;
  return Estimate(bin, clear_of_edges & (bin < params.bins) & is_moderate(key));
}

fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  let key = key_unpack(words);
  let guess = estimate(key);
  if guess.is_sure { return guess.bin; }
  let near = min(guess.bin, params.edge_count);
  let reach = select(params.edge_count, params.reach, is_moderate(key));
  return search_edges(key, near - min(near, reach), min(near + reach + 1u, params.edge_count));
}
