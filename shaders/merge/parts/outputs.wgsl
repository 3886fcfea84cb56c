// Writes the threads' keys and their values as `length` outputs from `first` on. Without the port
// `values`, a key's value is its index. With it, the including file defines `value_word(index, w)`.

#include "merge/parts/staged.wgsl"
#include "value/compare.wgsl"

fn store_keys(first: u32, length: u32) {
#if HAS_OUTPUT_KEYS
  stage_keys();
  for (var row = 0u; row < ITEMS; row++) { // unroll
    keys[row] = staged_key(striped(row));
  }
  if length == TILE {
    for (var row = 0u; row < ITEMS; row++) { // unroll
      output_keys_write(first + striped(row), keys[row]);
    }
  } else {
    for (var row = 0u; row < ITEMS; row++) { // unroll
      if striped(row) < length { output_keys_write(first + striped(row), keys[row]); }
    }
  }
#endif
}

// An origin's index is greater by one of the `shifts`: the first, if it is before `middle`.
fn store_values(first: u32, length: u32, middle: u32, shifts: vec2u) {
  if HAS_OUTPUT_VALUES {
    stage_words(origins);
    for (var row = 0u; row < ITEMS; row++) { // unroll
      let origin = staged[word_of(min(striped(row), length - 1u))];
      origins[row] = origin + select(shifts.y, shifts.x, origin < middle);
    }
    for (var w = 0u; w < OUTPUT_VALUES_WORDS; w++) {
      var words = origins;
#if HAS_VALUES
      for (var row = 0u; row < ITEMS; row++) { // unroll
        words[row] = value_word(origins[row], w);
      }
#endif
      if is_in_place() { storageBarrier(); }
      // Under a condition of its own, a store draws its load down to it, and the loads take turns.
      if length == TILE {
        for (var row = 0u; row < ITEMS; row++) { // unroll
          output_values_store_word(first + striped(row), w, words[row]);
        }
      } else {
        for (var row = 0u; row < ITEMS; row++) { // unroll
          if striped(row) < length { output_values_store_word(first + striped(row), w, words[row]); }
        }
      }
    }
  }
}
