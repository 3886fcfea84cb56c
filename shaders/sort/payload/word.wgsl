// A value of one word, which follows its key through `staging`.

#include "sort/parts/scatter.wgsl"

const PAYLOAD_NEEDS_TOKENS = false;

var<private> values: array<u32, ITEMS>; // By position.

fn load_payload() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    values[i] = values_in_load(source_index(i));
  }
}

fn store_payload() {
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    stage(i, values[i]);
  }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let value = with_tag(staged(i), tokens[i]);
    if has_slot(i) { values_out_store(destinations[i], value); }
  }
}

fn read_payload(index: u32) -> u32 { return values_in_load(index); }
fn write_payload(index: u32, word: u32) { values_out_store(index, word); }
