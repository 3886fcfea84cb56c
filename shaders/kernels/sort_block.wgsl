// Sorts an input of at most one tile in one dispatch, all digits in turn. It reads everything
// before it writes, so it may work in place.

#include "tile/rank.wgsl"

fn counted(count: u32) {}

var<private> origins: array<u32, ITEMS>;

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
  consult_memo();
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
#if HAS_VALUES_OUT
  origins = permute(origins);
#endif
}

#if HAS_VALUES_OUT
fn write_values() {
  for (var w = 0u; w < VALUES_OUT_WORDS; w++) {
    var words = origins;
#if HAS_VALUES_IN
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = values_in_load_word(origins[i], w);
    }
    storageBarrier();
#endif
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if has_position(i) { values_out_store_word(position(i), w, words[i]); }
    }
  }
}
#endif

fn run(group: u32) {
  tile_first = 0u;
  tile_count = work.count;
  load_keys();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    origins[i] = source_index(i);
  }
  for (var digit = 0u; digit < params.digits; digit++) {
    choose_digit(digit);
    sort_by_digit();
  }
#if HAS_KEYS_OUT
  storageBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if has_position(i) { keys_out_write(position(i), key_pack(keys[i])); }
  }
#endif
#if HAS_VALUES_OUT
  write_values();
#endif
}
