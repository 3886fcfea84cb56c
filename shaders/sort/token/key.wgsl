// A whole 32-bit integer with no payload is its own token, since nobody can tell equal ones apart.

#choose "sort/schedule"
#include "sort/parts/tile.wgsl"

fn padding() -> u32 { return ~params.flip; }

fn item_token(item: u32) -> u32 { return select(padding(), keys[item], has_position(item)); }
fn token_of(key: Key, at: u32) -> u32 { return select(padding(), key, at < tile_count); }
fn token_digit(token: u32) -> u32 { return digit_of(token); }
fn token_position(token: u32) -> u32 { return 0u; }
fn token_key(token: u32) -> Key { return token; }
fn with_tag(payload: u32, token: u32) -> u32 { return payload; }

const DIGIT_PLACE = 0u;
fn ranked_digit(item: u32) -> u32 { return item_digit(item); }
fn ranked_slot(item: u32) -> u32 { return ranks[item]; }
fn ranked_token(item: u32) -> u32 { return item_token(item); }

// The input rises in the bits of earlier passes, so the tile must rise in those and the digit.
var<private> rising_bits: u32;

// Returns whether the padding is in the last slots. A key can tie with it in the rising bits, and
// must not be dropped in its place.
fn start_order_check() -> bool {
  rising_bits = key_bits(0u, digit_shift + RADIX_BITS) & scheduled_bits();
  var is_last = true;
  if !FULL_TILES {
    for (var at = tile_count + thread; at < TILE; at += THREADS) {
      is_last &= atomicLoad(&staging[at]) == padding();
    }
  }
  return is_last;
}

fn may_follow(previous: u32, token: u32) -> bool {
  return (ordered(previous) & rising_bits) <= (ordered(token) & rising_bits);
}
