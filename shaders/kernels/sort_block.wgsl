// Sorts a block of at most one tile: a span, one segment or, with the port `heads`, a window's
// short segments. It reads everything before it writes, so it may work in place. KEYS_ALONE need
// no labels, since nobody can tell equal ones apart.

#include "tile/rank.wgsl"
#if HAS_HEADS
#include "tile/segment_window.wgsl"
#elif OWN_SEGMENT
#include "tile/own_segment.wgsl"
#else
#include "tile/span.wgsl"
#endif
#if TRIES_BINS
#include "tile/spread_block.wgsl"
#endif

fn counted(count: u32) {}

// Where this is set to a constant, the compiler leaves out the other case.
var<private> by_atomics: bool;

// Moves a word of each key from its position to its slot. Ranking by atomics knows where each key
// goes, and exact ranking where each came from.
fn permute(words: array<u32, ITEMS>) -> array<u32, ITEMS> {
  var result = words;
  let takes_part = team_has_keys() | !by_atomics;
  if takes_part {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      atomicStore(&staging[select(position(i), ranks[i] & 0xffffu, by_atomics)], result[i]);
    }
  }
  workgroupBarrier();
  if takes_part {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      result[i] = atomicLoad(&staging[select(tokens[i] & 0xffffu, position(i), by_atomics)]);
    }
  }
  workgroupBarrier();
  return result;
}

fn permute_keys(source: array<Key, ITEMS>) -> array<Key, ITEMS> {
  var result = source;
  var words = array<u32, ITEMS>();
  for (var w = 0u; w < KEYS_IN_WORDS; w++) { // unroll
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = key_pack(result[i])[w];
    }
    words = permute(words);
    for (var i = 0u; i < ITEMS; i++) { // unroll
#if WIDE_KEYS
      result[i][w] = words[i];
#else
      result[i] = words[i];
#endif
    }
  }
  return result;
}

fn move_block() {
  keys = permute_keys(keys);
#if !KEYS_ALONE
  labels = permute(labels);
#endif
}

fn load_block(group: u32) {
  load_keys();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    var segment = 0u;
#if HAS_HEADS
    segment = heads_through(source_index(i) - group * WINDOW_KEYS) - 1u;
#endif
    labels[i] = (select(0xffffu, segment, has_position(i)) << 16u) | position(i);
#if KEYS_ALONE
    keys[i] = select(~params.flip, keys[i], has_position(i));
#endif
  }
}

fn choose_pass(index: u32) {
  let width = params.end_bit - params.begin_bit;
  choose_bits(min(index * RADIX_BITS, width), RADIX_BITS);
  label_shift = max(16u + index * RADIX_BITS, width) - width;
}

#if HAS_MEMO
// The whole sort is checked once, which costs less than checking each pass: segment, key and
// starting position must rise together.
fn is_sorted() -> bool {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    ranks[i] = (position(i) + 1u) % TILE;
  }
  var earlier_keys = permute_keys(keys);
#if !KEYS_ALONE
  var earlier_labels = permute(labels);
#endif
  var rises = true;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let key = sort_field(keys[i]);
    let earlier = sort_field(earlier_keys[i]);
#if KEYS_ALONE
    let follows = !precedes(key, earlier);
#else
    let by_key = ((earlier_labels[i] ^ labels[i]) < 0x10000u) & any(key != earlier);
    let follows = select(earlier_labels[i] < labels[i], precedes(earlier, key), by_key);
#endif
    rises &= follows | (position(i) == 0u);
  }
  return rises | !team_has_keys();
}

fn sort_by_atomics(passes: u32) -> bool {
  if passes == 0u { return true; }
  by_atomics = true;
  for (var index = 0u; index < passes; index++) {
    choose_pass(index);
    if !count_if_trusted() { return false; }
    _ = rank_by_atomics();
    move_block();
  }
  in_order = is_sorted();
  return !must_repair();
}
#endif

fn sort_exactly(passes: u32) {
  by_atomics = false;
  for (var index = 0u; index < passes; index++) {
    choose_pass(index);
    stage_tokens();
    sort_tokens_exactly();
    for (var i = 0u; i < ITEMS; i++) { // unroll
      tokens[i] = atomicLoad(&staging[position(i)]);
    }
    workgroupBarrier();
    keys = permute_keys(keys);
#if HAS_VALUES_OUT || HAS_HEADS
    labels = permute(labels);
#endif
  }
}

fn sort_by_digits(group: u32, bits: u32) {
  let passes = (bits + RADIX_BITS - 1u) / RADIX_BITS;
#if HAS_MEMO
  if sort_by_atomics(passes) { return; }
  load_block(group);
#endif
  sort_exactly(passes);
}

#if HAS_VALUES_OUT
fn write_values() {
  for (var w = 0u; w < VALUES_OUT_WORDS; w++) {
    var words = array<u32, ITEMS>();
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = tile_first + min(labels[i] & 0xffffu, tile_count - 1u);
#if HAS_VALUES_IN
      words[i] = values_in_load_word(words[i], w);
#endif
    }
    storageBarrier();
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if has_position(i) { values_out_store_word(tile_first + position(i), w, words[i]); }
    }
  }
}
#endif

fn run(group: u32) {
#if HAS_MEMO
  consult_memo();
#endif
#if HAS_HEADS
  let block = find_block(group);
  if block.count == 0u { return; }
  choose_tile(block.first, block.count);
  let segment_bits = 32u - countLeadingZeros(block.segments); // With a number for the padding.
#elif OWN_SEGMENT
  if !choose_segment(group) { return; }
  let segment_bits = 0u;
#else
  let span = find_span(group);
  if span.end == 0u { return; }
  choose_tile(span_first(span), span_count(span));
  let segment_bits = 0u;
#endif
  load_block(group);
#if TRIES_BINS
  let bits = rank_by_bins();
  if bits == RANKED {
    by_atomics = true;
    move_block();
  } else {
    sort_by_digits(group, bits);
  }
#else
  sort_by_digits(group, params.end_bit - params.begin_bit + segment_bits);
#endif

#if HAS_KEYS_OUT
  storageBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if has_position(i) { keys_out_write(tile_first + position(i), key_pack(keys[i])); }
  }
#endif
#if HAS_VALUES_OUT
  write_values();
#endif
}
