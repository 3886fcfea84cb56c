// Where a pass writes the key in each slot, and its payload.

#choose "sort/rank"
#include "sort/parts/count_digits.wgsl"

var<private> destinations: array<u32, ITEMS>; // By slot.
var<private> own_bucket: Bucket;

// `digit_table` holds, for each digit, what turns a slot into an index in the output.
fn destination(digit: u32, at: u32) -> u32 { return atomicLoad(&digit_table[digit]) + at; }

// Thread d says where the tile's keys of digit d start in the output.
fn set_destination(bucket: Bucket, offset: u32) {
  own_bucket = bucket;
  atomicStore(&digit_table[thread], offset - bucket.start);
}

fn hold_tokens() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    tokens[i] = take_token(i);
  }
}
