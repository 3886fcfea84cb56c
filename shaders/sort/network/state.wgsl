// What the modules of sort/network.wgsl share. A key's *position* is its index in the tile before the
// sort, and a token's *place* its index in the network.

#include "value/key.wgsl"

const TILE = THREADS * ITEMS;
const_assert TILE == 1u << TILE_BITS && ITEMS == 1u << ITEM_BITS && ITEMS == 2u * PAIRS;

const PADDING = 0xffffffffu; // The source of a position that has no key.
const NO_KEYS = 0xffffffffu; // The levels of a workgroup that has nothing to do.

var<workgroup> staging: array<Token, TILE>;
var<private> tokens: array<Token, ITEMS>;
var<private> sources: array<u32, ITEMS>; // For each of the thread's positions, an index of `keys_in`.

// Set by `find_tile`.
var<private> own_source: u32; // Of a key that no other workgroup writes.
var<private> filled: u32;     // Places from here on are padding.

fn position(item: u32) -> u32 { return item * THREADS + thread; }

// Where a place is in `staging`. However threads take their tokens, 32 neighbours meet in no bank.
// The slot of a ^ b is slot(a) ^ slot(b).
fn slot(place: u32) -> u32 { return (place ^ ((place >> ITEM_BITS) % 32u)) % TILE; }
fn slot_of_item(item: u32) -> u32 { return (slot(thread) ^ slot(item * THREADS)) % TILE; }

// Padding repeats an element, so that loads need no branch.
fn readable(source: u32) -> u32 { return select(source, own_source, source == PADDING); }

// `word` is the same in all threads, though a compiler cannot tell.
fn as_uniform(word: u32) -> u32 {
  if thread == 0u { staging[0] = token_of_word(word); }
  return low_word(workgroupUniformLoad(&staging[0]));
}

fn load_keys() -> array<Key, ITEMS> {
  var keys = array<Key, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    keys[i] = key_unpack(keys_in_read(readable(sources[i])));
  }
  return keys;
}
