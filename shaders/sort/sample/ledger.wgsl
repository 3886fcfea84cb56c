// What the kernels of a sample sort tell each other. src/sort/sample.hpp has the algorithm.
//
// A *level* splits each of its buckets into `ways`, which are the next level's buckets. It writes each
// tile back in one piece, ordered by way, so a way's keys lie in one *strip* in each tile. A key's
// *place* is its index in the level's input, with the buckets one after another.

#include "value/key.wgsl"

// The words of the atomic port `state`.
const FALLBACK_COUNT = 0u; // The keys that OneSweep must sort: none, or all.
const COUNT = 1u;
const TILES_LISTED = 2u;
const PACKS_LISTED = 3u;

fn has_failed() -> bool { return state_load(FALLBACK_COUNT) != 0u; }
fn fail() { state_store(FALLBACK_COUNT, state_load(COUNT)); }

// Where a level's records start in the atomic port `ledger`.
struct Level { ways: u32, buckets: u32, strips: u32, tiles: u32 }

fn own_level() -> Level { return Level(params.ways, params.buckets, params.strips, params.tiles); }

// The level that wrote `keys_in`.
fn last_level() -> Level {
  return Level(params.last_ways, params.last_buckets, params.last_strips, params.last_tiles);
}

// The word that holds the index where a strip starts. Way `ways` has the tile's end.
fn strip_word(level: Level, way: u32, tile: u32) -> u32 { return level.strips + way * level.tiles + tile; }

// A bucket's record has these words,
const METHOD = 0u;
const FIRST_TILE = 1u;
const END_TILE = 2u;

fn bucket_word(level: Level, bucket: u32, word: u32) -> u32 {
  return level.buckets + bucket * (3u + 4u * (level.ways + 1u)) + word;
}

// and then these rows, with a word for each way's start and one for the last way's end.
const SPLITTER = 0u; // Two rows: the least `sort_field` that the way may have.
const PLACE = 2u;    // The first place from which keys equal to the splitter take this way.
const OFFSET = 3u;   // The way's first place in the next level.

fn way_word(level: Level, bucket: u32, row: u32, way: u32) -> u32 {
  return bucket_word(level, bucket, 3u + row * (level.ways + 1u) + way);
}

// How a key finds its way: the METHOD.
const BY_LINE = 0u;  // The splitters are evenly spaced.
const BY_KEY = 1u;   // A search among the splitters.
const BY_PLACE = 2u; // The same, and places divide the keys that equal a splitter.

fn load_key(word: u32, stride: u32) -> Key {
  var key = Key();
  for (var w = 0u; w < KEY_WORDS; w++) { // unroll
    key = with_key_word(key, w, ledger_load(word + w * stride));
  }
  return key;
}

fn store_key(word: u32, stride: u32, key: Key) {
  for (var w = 0u; w < KEY_WORDS; w++) { // unroll
    ledger_store(word + w * stride, key_pack(key)[w]);
  }
}

fn splitter_of(level: Level, bucket: u32, way: u32) -> Key {
  return load_key(way_word(level, bucket, SPLITTER, way), level.ways + 1u);
}

// What a workgroup gathers from the last level: of the ways from `first_way` to `end_way` in the tiles
// from `first_tile` to `end_tile`, the `count` keys after the first `skip`.
struct Piece {
  first_tile: u32,
  end_tile: u32,
  first_way: u32,
  end_way: u32,
  skip: u32,
  count: u32,
  place: u32, // Of its first key.
  least: Key, // Bounds on its keys' `sort_field`.
  greatest: Key,
}

// Pieces are listed from the start of the ledger.
const PIECE_WORDS = 7u + 2u * KEY_WORDS;

fn read_piece(index: u32) -> Piece {
  let at = index * PIECE_WORDS;
  return Piece(ledger_load(at), ledger_load(at + 1u), ledger_load(at + 2u), ledger_load(at + 3u),
               ledger_load(at + 4u), ledger_load(at + 5u), ledger_load(at + 6u),
               load_key(at + 7u, 1u), load_key(at + 7u + KEY_WORDS, 1u));
}

// Another thread may give the `end_tile`.
fn list_piece(index: u32, piece: Piece) {
  let at = index * PIECE_WORDS;
  ledger_store(at, piece.first_tile);
  ledger_store(at + 2u, piece.first_way);
  ledger_store(at + 3u, piece.end_way);
  ledger_store(at + 4u, piece.skip);
  ledger_store(at + 5u, piece.count);
  ledger_store(at + 6u, piece.place);
  store_key(at + 7u, 1u, piece.least);
  store_key(at + 7u + KEY_WORDS, 1u, piece.greatest);
}

fn end_piece(index: u32, end_tile: u32) { ledger_store(index * PIECE_WORDS + 1u, end_tile); }

// All the keys that the last level gave to some ways of one of its buckets.
fn piece_of_ways(bucket: u32, first_way: u32, end_way: u32) -> Piece {
  let level = last_level();
  let place = ledger_load(way_word(level, bucket, OFFSET, first_way));
  return Piece(ledger_load(bucket_word(level, bucket, FIRST_TILE)),
               ledger_load(bucket_word(level, bucket, END_TILE)), first_way, end_way, 0u,
               ledger_load(way_word(level, bucket, OFFSET, end_way)) - place, place,
               splitter_of(level, bucket, first_way), splitter_of(level, bucket, end_way));
}

// Keys of the call's own input, which lie in a row.
fn piece_of_input(first: u32, count: u32) -> Piece {
  return Piece(0u, 0u, 0u, 0u, 0u, count, first, Key(), key_bits(params.begin_bit, params.end_bit));
}
