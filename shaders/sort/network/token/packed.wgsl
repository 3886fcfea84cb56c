// A key's bit range above its position, if both fit in a word.

#include "sort/network/by_position.wgsl"
#include "sort/network/one_word.wgsl"

fn token_of(key: Key, at: u32) -> Token { return field_word(key, 0u) * TILE + at; }
