// The sorted tokens are the keys, and are written from where they lie.

#include "sort/parts/scatter.wgsl"

const STAGES_KEYS = false;

fn take_tokens() {}
fn stage_keys() {}
fn write_key(index: u32, key: Key) { keys_out_store(index, key); }

fn store_keys() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let key = take_token(i);
    destinations[i] = destination(digit_of(key), slot(i));
    if has_slot(i) { write_key(destinations[i], key); }
  }
}
