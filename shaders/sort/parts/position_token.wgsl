// A token of three fields: from the top, the key's digit, its position, and a tag of 8 bits. The
// including file defines `tag_of(key)`.

#include "sort/parts/tile.wgsl"

const DIGIT_BIT = 23u;
const DIGIT_PLACE = 1u << DIGIT_BIT;
const POSITION_BIT = 8u;
const POSITION_PLACE = 1u << POSITION_BIT;
const_assert TILE <= DIGIT_PLACE / POSITION_PLACE;

fn item_token(item: u32) -> u32 {
  return item_digit(item) * DIGIT_PLACE + position(item) * POSITION_PLACE + tag_of(keys[item]);
}

fn token_of(key: Key, at: u32) -> u32 {
  let digit = select(digit_mask, digit_of(key), at < tile_count);
  return digit * DIGIT_PLACE + at * POSITION_PLACE + tag_of(key);
}

fn token_digit(token: u32) -> u32 { return token >> DIGIT_BIT; }
fn token_position(token: u32) -> u32 { return (token & (DIGIT_PLACE - 1u)) >> POSITION_BIT; }

fn token_key(token: u32) -> Key {
  return key_unpack(keys_in_read(tile_first + token_position(token)));
}

// `ranks` holds each key's digit above its slot, so that the digit is computed only once.
fn ranked_digit(item: u32) -> u32 { return ranks[item] >> DIGIT_BIT; }
fn ranked_slot(item: u32) -> u32 { return ranks[item] & 0xffffu; }

fn ranked_token(item: u32) -> u32 {
  return (ranks[item] & ~(DIGIT_PLACE - 1u)) | (position(item) * POSITION_PLACE + tag_of(keys[item]));
}

// A stable order is one in which the tokens rise.
fn start_order_check() -> bool { return true; }
fn may_follow(previous: u32, token: u32) -> bool { return previous <= token; }
