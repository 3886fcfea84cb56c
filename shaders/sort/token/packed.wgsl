// For the last pass but one of a sort that writes only indices, if those leave room in a word. The
// token also carries the key's last digit, which is written above the index. So the last pass has a
// single word to read, and takes that for its key.

#include "sort/parts/position_token.wgsl"

fn tag_of(key: Key) -> u32 { return sort_field(key) >> (digit_shift + RADIX_BITS); }

fn with_tag(payload: u32, token: u32) -> u32 {
  return payload | ((token & (POSITION_PLACE - 1u)) << params.index_bits);
}
