// Pairs of neighbouring runs of `keys`. A run has 2^`params.run_bits` tiles.

#include "merge/parts/diagonal.wgsl"

fn pair_of(tile: u32) -> Pair {
  let run_length = TILE << params.run_bits;
  let begin = (tile >> (params.run_bits + 1u)) * 2u * run_length;
  return Pair(begin, min(begin + run_length, work.count), min(begin + 2u * run_length, work.count));
}

fn key_at(index: u32) -> Words { return keys_read(index); }
fn first_key(index: u32) -> Words { return key_at(index); }
fn second_key(index: u32) -> Words { return key_at(index); }

#if HAS_VALUES
fn value_word(index: u32, w: u32) -> u32 { return values_load_word(index, w); }
#endif
