// Sorts a block on all its digits. It reads everything before it writes, so it may work in place.
//
// It tries the quickest way first: bins, then ranking by atomics, and then exact ranking.

#choose "sort/block"
#include "sort/parts/split.wgsl"

// For each key, the position that it started from. KEYS_ALONE need none, since nobody can tell equal
// ones apart.
var<private> origins: array<u32, ITEMS>;
const PADDING = 0x10000u; // Added to an origin that has no key.

// For sort/parts/tile.wgsl and sort/rank/atomic.wgsl. A block is often half empty.
const SKIPS_EMPTY_WARPS = true;
const MAY_VOTE = false;

// With KEYS_ALONE, padding is the greatest key.
fn item_digit(item: u32) -> u32 {
  return select(digit_mask, digit_of(keys[item]), KEYS_ALONE | has_position(item));
}

fn load_block() {
  load_keys();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if KEYS_ALONE { keys[i] = select(Key(~params.flip), keys[i], has_position(i)); }
  }
}

fn set_origins() {
  forget_addresses();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    origins[i] = select(PADDING, 0u, has_position(i)) | position(i);
  }
}

// Moves a word of each key to its new position: to where `ranks` say, or else from where `tokens` do.
fn permute(words: array<u32, ITEMS>, by_ranks: bool) -> array<u32, ITEMS> {
  var result = words;
  let takes_part = warp_takes_part() | !by_ranks;
  if takes_part {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      atomicStore(&staging[select(position(i), ranked_slot(i), by_ranks)], result[i]);
    }
  }
  workgroupBarrier();
  if takes_part {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      result[i] = atomicLoad(&staging[select(token_position(tokens[i]), position(i), by_ranks)]);
    }
  }
  workgroupBarrier();
  return result;
}

fn permute_keys(by_ranks: bool) -> array<Key, ITEMS> {
  var result = keys;
  var words = array<u32, ITEMS>();
  for (var w = 0u; w < KEYS_IN_WORDS; w++) { // unroll
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = key_pack(result[i])[w];
    }
    words = permute(words, by_ranks);
    for (var i = 0u; i < ITEMS; i++) { // unroll
      result[i] = with_key_word(result[i], w, words[i]);
    }
  }
  return result;
}

fn move_by_ranks() {
  keys = permute_keys(true);
  if !KEYS_ALONE { origins = permute(origins, true); }
}

fn move_by_tokens() {
  forget_addresses();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tokens[i] = atomicLoad(&staging[position(i)]);
  }
  workgroupBarrier();
  keys = permute_keys(false);
  if HAS_VALUES_OUT { origins = permute(origins, false); }
}

#if TRIES_BINS
#include "sort/parts/block_bins.wgsl"
#else
const RANKED = 0xffffffffu;
fn rank_by_bins() -> u32 { return params.end_bit - params.begin_bit; }
#endif

#if RANKING_MAY_FAIL
#include "sort/rank/atomic.wgsl"

// The whole sort is checked once, which costs less than checking each pass: key and origin
// must rise together.
fn is_sorted() -> bool {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    ranks[i] = (position(i) + 1u) % TILE;
  }
  var earlier_keys = permute_keys(true);
  var earlier_origins = origins;
  if !KEYS_ALONE { earlier_origins = permute(origins, true); }
  var rises = true;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let key = sort_field(keys[i]);
    let earlier = sort_field(earlier_keys[i]);
    let by_key = ((earlier_origins[i] ^ origins[i]) < PADDING) & any(key != earlier);
    let follows = select(earlier_origins[i] < origins[i], precedes(earlier, key), by_key);
    rises &= select(follows, !precedes(key, earlier), KEYS_ALONE) | (position(i) == 0u);
  }
  return rises | !warp_takes_part();
}

// Returns whether the block is sorted. If not, it is as it was.
fn sort_by_atomics(passes: u32) -> bool {
  var holds = true;
  for (var index = 0u; index < passes; index++) {
    choose_digit(index);
    holds = start_ranking();
    if !holds { break; }
    _ = rank_keys(count_digits());
    move_by_ranks();
  }
  if holds & (passes != 0u) {
    in_order = is_sorted();
    holds = ranking_holds();
  }
  if !holds {
    load_block();
    set_origins();
  }
  return holds;
}
#else
fn prepare_ranking() {}
fn sort_by_atomics(passes: u32) -> bool { return false; }
#endif

// One loop takes every split of every digit, since FXC's time multiplies with each loop that is nested.
fn sort_exactly(passes: u32) {
  const SPLITS = (RADIX_BITS + 3u) / 4u;
  for (var step = 0u; step < passes * SPLITS; step++) {
    if step % SPLITS == 0u {
      choose_digit(step / SPLITS);
      stage_tokens();
      workgroupBarrier();
    }
    split(step % SPLITS * 4u);
    if step % SPLITS == SPLITS - 1u { move_by_tokens(); }
  }
}

fn store_keys() {
#if HAS_KEYS_OUT
  if params.in_place != 0u { storageBarrier(); }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if has_position(i) { write_key(tile_first + position(i), key_pack(keys[i])); }
  }
#endif
}

// Without `values_in`, the values are the keys' indices.
fn store_values() {
  for (var w = 0u; w < VALUES_OUT_WORDS; w++) {
    var words = array<u32, ITEMS>();
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = tile_first + min(origins[i], tile_count - 1u);
#if HAS_VALUES_IN
      words[i] = values_in_load_word(words[i], w);
#endif
    }
    if params.in_place != 0u { storageBarrier(); }
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if has_position(i) { write_value(tile_first + position(i), w, words[i]); }
    }
  }
}

fn run(group: u32) {
  prepare_ranking();
  let own = find_block(group);
  if own.count == 0u { return; }
  choose_tile(own.first, own.count);
  load_block();

  let bits = rank_by_bins();
  set_origins();
  if bits == RANKED {
    move_by_ranks();
  } else {
    let passes = (bits + RADIX_BITS - 1u) / RADIX_BITS;
    if !sort_by_atomics(passes) { sort_exactly(passes); }
  }
  forget_addresses();
  store_keys();
  store_values();
}
