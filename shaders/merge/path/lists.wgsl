// One pair: `key_count` elements of `keys`, and then `other_keys`.

#include "merge/parts/diagonal.wgsl"

fn pair_of(tile: u32) -> Pair { return Pair(0u, key_count, work.count); }
fn first_key(index: u32) -> Words { return keys_read(index); }
fn second_key(index: u32) -> Words { return other_keys_read(index - key_count); }

fn key_at(index: u32) -> Words {
  if index < key_count { return first_key(index); }
  return second_key(index);
}

#if HAS_VALUES
fn value_word(index: u32, w: u32) -> u32 {
  if index < key_count { return values_load_word(index, w); }
  return other_values_load_word(index - key_count, w);
}
#endif
