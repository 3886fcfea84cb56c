// The user's WGSL.

fn bin_of(words: array<u32, INPUT_WORDS>, index: u32) -> u32 {
  return min(bin_function(stored_sample_unpack(words), index), params.bins);
}
