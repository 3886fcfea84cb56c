// Sorts a block of at most one tile, all digits in turn: the whole input or, with the port `heads`,
// a window's short segments. It reads everything before it writes, so it may work in place.

#include "tile/rank.wgsl"
#if HAS_HEADS
#include "tile/segment_window.wgsl"
#endif

fn counted(count: u32) {}

// Moves a word of each key from its position to its slot.
fn permute(words: array<u32, ITEMS>) -> array<u32, ITEMS> {
  var result = words;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, result[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    result[i] = staged(i);
  }
  workgroupBarrier();
  return result;
}

fn rank_stably() {
#if HAS_MEMO
  if may_try_atomics() {
    _ = rank_by_atomics();
    take_tokens();
    if !must_repair() { return; }
  }
#endif
  _ = rank_exactly();
  take_tokens();
  workgroupBarrier();
}

fn sort_by_digit() {
  rank_stably();
  var words = array<u32, ITEMS>();
  for (var w = 0u; w < KEYS_IN_WORDS; w++) { // unroll
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = key_pack(keys[i])[w];
    }
    words = permute(words);
    for (var i = 0u; i < ITEMS; i++) { // unroll
#if WIDE_KEYS
      keys[i][w] = words[i];
#else
      keys[i] = words[i];
#endif
    }
  }
#if HAS_VALUES_OUT || HAS_HEADS
  labels = permute(labels);
#endif
}

#if HAS_VALUES_OUT
fn write_values() {
  for (var w = 0u; w < VALUES_OUT_WORDS; w++) {
    var words = array<u32, ITEMS>();
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = tile_first + (labels[i] & 0xffffu);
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
  tile_first = block.first;
  tile_count = block.count;
  let segment_digits = (31u + RADIX_BITS - countLeadingZeros(block.segments - 1u)) / RADIX_BITS;
#else
  tile_count = work.count;
  let segment_digits = 0u;
#endif
  load_keys();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    labels[i] = source_index(i) - tile_first;
#if HAS_HEADS
    labels[i] |= (heads_through(source_index(i) - group * WINDOW_KEYS) - 1u) << 16u;
#endif
  }

  // The segment's number is the most significant part of the key.
  for (var digit = 0u; digit < params.digits + segment_digits; digit++) {
    by_label = digit >= params.digits;
    choose_digit(digit);
    if by_label {
      digit_shift = 16u + (digit - params.digits) * RADIX_BITS;
      digit_mask = RADIX - 1u;
    }
    sort_by_digit();
  }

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
