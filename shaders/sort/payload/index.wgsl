// Each key's index in the input, which its token tells.

#include "sort/parts/scatter.wgsl"

const PAYLOAD_NEEDS_TOKENS = true;

fn load_payload() {}

fn store_payload() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let index = with_tag(tile_first + token_position(tokens[i]), tokens[i]);
    if has_slot(i) { values_out_store(destinations[i], index); }
  }
}

fn read_payload(index: u32) -> u32 { return index; }
fn write_payload(index: u32, word: u32) { values_out_store(index, word); }
