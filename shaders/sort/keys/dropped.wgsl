// The keys are not written, since only their payloads are wanted.

#include "sort/parts/scatter.wgsl"

const STAGES_KEYS = false;

fn take_tokens() {
  hold_tokens();
  workgroupBarrier();
}

fn stage_keys() {}
fn write_key(index: u32, key: Key) {}

fn store_keys() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    destinations[i] = destination(token_digit(tokens[i]), slot(i));
  }
}
