// A sort's tile: THREADS x ITEMS keys in registers. A key's *position* is its index in the tile, and
// its *slot* its index once the tile is sorted by the current digit. Positions past the last key are
// padding, which sorts last.
//
// The kernel defines SKIPS_EMPTY_WARPS, and `item_digit(item)`: the current digit of one of the
// thread's keys, which for padding is the greatest.
//
// These functions are called for every item, and a driver takes time to inline each call. So they
// call few others, and do not divide, which naga makes a call.

#include "sort/parts/staging.wgsl"
#include "value/key.wgsl"

const RADIX = 1u << RADIX_BITS;
const TILE = THREADS * ITEMS;
const_assert TILE <= STAGING_WORDS;

var<private> keys: array<Key, ITEMS>;   // By position.
var<private> tokens: array<u32, ITEMS>; // By slot.
var<private> tile_first: u32;
var<private> tile_count: u32; // At least 1.
var<private> first_position: u32;

fn choose_tile(first: u32, count: u32) {
  tile_first = first;
  tile_count = count;
  // A warp holds neighbouring keys.
  first_position = thread / 32u * (32u * ITEMS) + thread % 32u;
}

// The same number, since no count reaches 2^30. A compiler cannot know that, so it computes again what
// depends on the result, where it would else keep it for every item in a register.
fn afresh(number: u32) -> u32 { return number + (work.count >> 30u); }

fn forget_addresses() {
  thread = afresh(thread);
  first_position = afresh(first_position);
}

fn position(item: u32) -> u32 { return first_position + item * 32u; }
fn slot(item: u32) -> u32 { return item * THREADS + thread; }

#if FULL_TILES
fn has_position(item: u32) -> bool { return true; }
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

fn warp_takes_part() -> bool {
  return !SKIPS_EMPTY_WARPS | (first_position - thread % 32u < tile_count);
}

fn load_keys() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    keys[i] = key_unpack(keys_in_read(source_index(i)));
  }
}

// The slots of the keys that have one digit. Thread d looks after the bucket of digit d.
struct Bucket { start: u32, count: u32 }

fn without_padding(count: u32) -> u32 {
  return count - select(0u, TILE - tile_count, thread == digit_mask);
}
