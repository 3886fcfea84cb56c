// A radix sort's tile: THREADS x ITEMS keys in registers, and the workgroup memory that they pass
// through. A key's *position* is its index in the tile, and its *slot* its index once the tile is
// sorted by the current digit.
//
// Ranking sorts one word for each key, its *token*: the digit above the position. Whole integer
// keys alone are their own tokens (KEY_IS_TOKEN), since nobody can tell equal ones apart.

#include "value/key.wgsl"

const RADIX = 1u << RADIX_BITS;
const TILE = THREADS * ITEMS;

// Counters while ranking, then tokens, then each word of the keys and values in turn.
var<workgroup> staging: array<atomic<u32>, max(TILE, THREADS * 9u)>;

var<private> keys: array<Key, ITEMS>;   // By position.
var<private> tokens: array<u32, ITEMS>; // By position before ranking, by slot after it.
var<private> tile_first: u32;
var<private> tile_count: u32; // At least 1. Positions past it are padding, which sorts last.

// A team of 32 threads holds neighbouring keys, whatever the subgroup size.
fn position(item: u32) -> u32 { return (thread / 32u * ITEMS + item) * 32u + thread % 32u; }
fn slot(item: u32) -> u32 { return item * THREADS + thread; }

// Padding repeats the last element, so that loads need no branch.
fn source_index(item: u32) -> u32 { return tile_first + min(position(item), tile_count - 1u); }

fn load_keys() {
#if X_FULL
  if tile_count == TILE {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      keys[i] = key_unpack(keys_in_read(tile_first + position(i)));
    }
    return;
  }
#endif
  for (var i = 0u; i < ITEMS; i++) { // unroll
    keys[i] = key_unpack(keys_in_read(source_index(i)));
  }
}

#if KEY_IS_TOKEN
const PADDING = 0xffffffffu;

fn make_token(item: u32) -> u32 {
  return select(PADDING, ordered(keys[item]), position(item) < tile_count);
}

fn token_digit(token: u32) -> u32 { return digit_of_ordered(token); }
#else
fn make_token(item: u32) -> u32 {
  let digit = select(digit_mask, digit_of(keys[item]), position(item) < tile_count);
  return (digit << 16u) | position(item);
}

fn token_digit(token: u32) -> u32 { return token >> 16u; }

// Moving a word from positions to slots is: stage, barrier, `staged`.
fn stage(item: u32, word: u32) { atomicStore(&staging[position(item)], word); }
fn staged(token: u32) -> u32 { return atomicLoad(&staging[token & 0xffffu]); }
#endif

// Where thread d's digit d lies in the sorted tile. Padding counts as the last digit.
struct DigitRun { start: u32, count: u32 }
