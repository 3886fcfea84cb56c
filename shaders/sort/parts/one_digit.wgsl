// A full tile whose keys all have one digit is in order as it lies, so it goes from registers straight to
// the output. That is every tile of a digit that is constant, or that earlier digits decide.

#choose "sort/keys"
#choose "sort/payload"
#choose "sort/prefix"
#choose "sort/prefetch"
#include "sort/rank/atomic.wgsl"

// `start_ranking` has left a `verdict` of 1.
fn has_one_digit(count: u32) -> bool {
  if count == TILE { verdict = 0u; }
  return workgroupUniformLoad(&verdict) == 0u;
}

fn copy_tile(span: Span, count: u32) {
  forget_addresses();
  var payloads = array<u32, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    payloads[i] = read_payload(source_index(i));
  }
  start_prefix(span, false);
  finish_prefix(span, Bucket(0u, count), false, false);
  finish_prefetch();
  let first = destination(item_digit(0u), first_position);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    write_key(first + i * 32u, keys[i]);
    write_payload(first + i * 32u, with_tag(payloads[i], item_token(i)));
  }
}
