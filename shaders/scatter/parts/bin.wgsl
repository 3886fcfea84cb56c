// An element's bin is its word of `input`, or the bin of that sample. One from `params.bins` on is
// left out.

#if BY_INDICES
fn bin_of(words: array<u32, 1>, index: u32) -> u32 { return words[0]; }
#else
#include "value/bin.wgsl"
#endif
