// Writes a ranked tile with its values or indices. Words pass through `staging`, so that
// neighbouring threads write neighbouring elements.
//
// A kernel that DROPS_TOKENS takes the digits from the staged keys, which saves registers. Its
// tiles must be full: padding repeats a key, but has the last digit.

#include "tile/outputs.wgsl"
#include "tile/rank.wgsl"

var<private> values: array<u32, ITEMS>;
var<private> destinations: array<u32, ITEMS>;

// Moving a word of each key from its position to its slot is: `stage`, barrier, `staged`. Ranking
// by atomics knows where each key goes, and exact ranking where each came from.
#if HAS_MEMO
fn stage(item: u32, word: u32) { atomicStore(&staging[ranked_slot(item)], word); }
fn staged(item: u32) -> u32 { return atomicLoad(&staging[item * THREADS + thread]); }
#else
fn stage(item: u32, word: u32) { atomicStore(&staging[position(item)], word); }
fn staged(item: u32) -> u32 { return atomicLoad(&staging[tokens[item] & 0xffffu]); }
#endif

fn load_values() {
#if HAS_VALUES_IN && !WIDE_VALUES
  for (var i = 0u; i < ITEMS; i++) { // unroll
    values[i] = values_in_load(source_index(i));
  }
#endif
}

// Frees `staging` of the sorted tokens, unless they are the keys.
fn take_tokens() {
#if DROPS_TOKENS
  in_order &= tokens_rise();
#elif !KEY_IS_TOKEN
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tokens[i] = take_token(i);
  }
#endif
#if !KEY_IS_TOKEN
  workgroupBarrier();
#endif
}

// The part that needs no offsets, to run while other tiles publish theirs.
fn prepare_scatter() {
#if PACKS_NEXT_DIGIT && !TOKEN_HAS_NEXT_DIGIT
  for (var i = 0u; i < ITEMS; i++) { // unroll
#if !HAS_VALUES_IN
    values[i] = tile_first + position(i);
#endif
    values[i] = pack_next_digit(values[i], next_digit(keys[i]));
  }
#endif
#if HAS_KEYS_OUT && !KEY_IS_TOKEN
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, key_pack(keys[i])[0]);
  }
#if WIDE_KEYS
  // The low words go to their slots in registers, so that a key is stored whole.
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    keys[i].x = staged(i);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, keys[i].y);
  }
#endif
#endif
}

fn scatter_keys() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
#if KEY_IS_TOKEN
    let key = take_token(i);
#elif HAS_KEYS_OUT && WIDE_KEYS
    let key = vec2u(keys[i].x, staged(i));
#elif HAS_KEYS_OUT
    let key = staged(i);
#endif
#if KEY_IS_TOKEN || DROPS_TOKENS
    destinations[i] = destination(digit_of(key), slot(i));
#elif TOKEN_HAS_NEXT_DIGIT
    destinations[i] = destination(tokens[i] >> 24u, slot(i));
#else
    destinations[i] = destination(token_digit(tokens[i]), slot(i));
#endif
    if has_slot(i) {
#if HAS_KEYS_OUT
      write_key(destinations[i], key);
#endif
#if TOKEN_HAS_NEXT_DIGIT
      let index = tile_first + extractBits(tokens[i], 8u, 16u);
      values_out_store(destinations[i], pack_next_digit(index, tokens[i] % 256u));
#elif HAS_VALUES_OUT && !HAS_VALUES_IN && !PACKS_NEXT_DIGIT
      values_out_store(destinations[i], tile_first + (tokens[i] & 0xffffu));
#endif
    }
  }
}

fn scatter_values() {
#if WIDE_VALUES
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[slot(i)], tokens[i]);
  }
  workgroupBarrier();
  write_wide_values();
#elif HAS_VALUES_IN || PACKS_NEXT_DIGIT && !TOKEN_HAS_NEXT_DIGIT
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, values[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let value = staged(i);
    if has_slot(i) { values_out_store(destinations[i], value); }
  }
#endif
}

// Needs a barrier after `prepare_scatter` and `set_destination`.
fn scatter_tile() {
  scatter_keys();
  scatter_values();
}
