// Turns vectors of 4 words, one in each lane, into rows: word k of the result is word
// k * lanes + lane of the subgroup's.

#include "subgroup/lanes.wgsl"

fn rotate_left(words: vec4u, by: u32) -> vec4u {
  let once = select(words, words.yzwx, by % 2u != 0u);
  return select(once, once.zwxy, by % 4u >= 2u);
}

// Each quarter of the lanes starts with another of its words, so that four shuffles move them all.
fn vectors_to_rows(vector: vec4u) -> vec4u {
  if lanes == 1u { return vector; }
  let sent = rotate_left(vector, lane * 4u / lanes);
  var received = vec4u();
  for (var turn = 0u; turn < 4u; turn++) { // unroll
    received[turn] = lane_read(sent[turn], ((lane - turn) % 4u * lanes + lane) / 4u);
  }
  return rotate_left(received.xwzy, 4u - lane % 4u);
}
