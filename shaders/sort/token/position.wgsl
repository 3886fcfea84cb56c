// A token is the key's digit and position.
//
// Each file of this folder defines:
//
//     item_token(item), token_of(key, position)    the token of a key in a register, or of any
//     token_digit(token), token_position(token)
//     token_key(token)                             the key, read again if need be
//     with_tag(payload, token)                     the payload word to write
//     DIGIT_PLACE, ranked_digit(item), ranked_slot(item), ranked_token(item),
//     start_order_check(), may_follow(previous, token)      for sort/rank/atomic.wgsl

#include "sort/parts/position_token.wgsl"

fn tag_of(key: Key) -> u32 { return 0u; }
fn with_tag(payload: u32, token: u32) -> u32 { return payload; }
