// A value of several words. Those are neighbours already, so they are copied straight from the
// input, a thread for each.

#include "sort/parts/scatter.wgsl"

const PAYLOAD_NEEDS_TOKENS = true;

fn load_payload() {}

fn store_payload() {
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    atomicStore(&staging[slot(i)], tokens[i]);
  }
  workgroupBarrier();
  for (var i = thread; i < tile_count * VALUES_IN_WORDS; i += THREADS) {
    let at = i / VALUES_IN_WORDS;
    let w = i % VALUES_IN_WORDS;
    let token = atomicLoad(&staging[at]);
    // A ranking that is about to fail its check may have put padding here.
    let word = values_in_load_word(tile_first + min(token_position(token), tile_count - 1u), w);
    values_out_store_word(destination(token_digit(token), at), w, word);
  }
}

// A repair passes the value's index on, and copies it at once.
fn read_payload(index: u32) -> u32 { return index; }

fn write_payload(index: u32, source: u32) {
  for (var w = 0u; w < VALUES_IN_WORDS; w++) {
    values_out_store_word(index, w, values_in_load_word(source, w));
  }
}
