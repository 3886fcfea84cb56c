// A radix sort's tile: THREADS x ITEMS keys in registers, and the workgroup memory that they pass
// through. A key's *position* is its index in the tile, and its *slot* its index once the tile is
// sorted by the current digit.
//
// Ranking sorts one word for each key, its *token*: the digit above the position. Whole integer
// keys alone are their own tokens (KEY_IS_TOKEN), since nobody can tell equal ones apart.
//
// These functions are called for every item, and a driver takes time to inline each call. So they
// call few others.

#include "value/key.wgsl"

const RADIX = 1u << RADIX_BITS;
const TILE = THREADS * ITEMS;

// Counters while ranking, then tokens, then each word of the keys and values in turn.
const RADIX_SORT_WORDS = max(TILE, max(THREADS * 9u, TEAMS * RADIX));
#if TRIES_BINS
var<workgroup> staging: array<atomic<u32>, max(RADIX_SORT_WORDS, BIN_SORT_WORDS)>;
#else
var<workgroup> staging: array<atomic<u32>, RADIX_SORT_WORDS>;
#endif

var<private> keys: array<Key, ITEMS>;   // By position.
var<private> ranks: array<u32, ITEMS>;  // By position: each key's slot, if ranked by atomics.
var<private> tokens: array<u32, ITEMS>; // By slot.
var<private> tile_first: u32;
var<private> tile_count: u32; // At least 1. Positions past it are padding, which sorts last.
var<private> first_position: u32;

fn choose_tile(first: u32, count: u32) {
  tile_first = first;
  tile_count = count;
  // A team of 32 threads holds neighbouring keys, whatever the subgroup size.
  first_position = thread / 32u * (32u * ITEMS) + thread % 32u;
}

fn position(item: u32) -> u32 { return first_position + item * 32u; }
fn slot(item: u32) -> u32 { return item * THREADS + thread; }

#if ONLY_FULL_TILES
fn has_slot(item: u32) -> bool { return true; }
fn source_index(item: u32) -> u32 { return (tile_first + first_position) + item * 32u; }
#else
fn has_position(item: u32) -> bool { return i32(item * 32u) < i32(tile_count - first_position); }
fn has_slot(item: u32) -> bool { return i32(item * THREADS) < i32(tile_count - thread); }

// Padding repeats the last element, so that loads need no branch.
fn source_index(item: u32) -> u32 {
  return min((tile_first + first_position) + item * 32u, tile_first + tile_count - 1u);
}
#endif

fn load_keys() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    keys[i] = key_unpack(keys_in_read(source_index(i)));
  }
}

#if SORTS_AGAIN
// By position: each key's segment above the position that it started from.
var<private> labels: array<u32, ITEMS>;
var<private> label_shift: u32;

// A block is often half empty, and teams that hold only padding sit out.
fn team_has_keys() -> bool { return first_position - thread % 32u < tile_count; }
#else
fn team_has_keys() -> bool { return true; }
#endif

fn item_digit(item: u32) -> u32 {
#if HAS_HEADS
  // The segment's number continues the key upwards. Padding has the highest number.
  return digit_of(keys[item]) | (((labels[item] & 0xffff0000u) >> label_shift) % RADIX);
#elif ONLY_FULL_TILES || KEYS_ALONE
  return digit_of(keys[item]);
#else
  return select(digit_mask, digit_of(keys[item]), has_position(item));
#endif
}

#if KEY_IS_TOKEN
fn padding() -> u32 { return ~params.flip; }
fn token_digit(token: u32) -> u32 { return digit_of(token); }
#if ONLY_FULL_TILES
fn make_token(item: u32) -> u32 { return keys[item]; }
#else
fn make_token(item: u32) -> u32 { return select(padding(), keys[item], has_position(item)); }
#endif
#else
fn token_digit(token: u32) -> u32 { return token >> 16u; }
fn make_token(item: u32) -> u32 { return (item_digit(item) << 16u) + position(item); }
#endif

// Where thread d's digit d lies in the sorted tile. Padding counts as the last digit.
struct DigitRun { start: u32, count: u32 }
