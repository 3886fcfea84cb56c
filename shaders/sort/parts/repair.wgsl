// Sorts a tile exactly, in a pass that seldom needs to. It holds no tile in registers, and reads
// each element again to write it. That is slower, but takes a driver far less time to compile.

#choose "sort/keys"
#choose "sort/payload"
#choose "sort/prefix"
#include "sort/parts/split.wgsl"

// A thread has four loads in flight at a time.
const REPAIR_STRIDE = 4u * THREADS;

fn read_tokens() {
  for (var first = thread; first < TILE; first += REPAIR_STRIDE) {
    var batch = array<Key, 4>();
    if first < tile_count {
      for (var i = 0u; i < 4u; i++) { // unroll
        batch[i] = key_unpack(keys_in_read(tile_first + min(first + i * THREADS, tile_count - 1u)));
      }
    }
    for (var i = 0u; i < 4u; i++) { // unroll
      let at = first + i * THREADS;
      if at < TILE { atomicStore(&staging[at], token_of(batch[i], at)); }
    }
  }
}

struct Element { key: Key, payload: u32, destination: u32 }

fn element_in_slot(at: u32) -> Element {
  let token = atomicLoad(&staging[at]);
  let payload = with_tag(read_payload(tile_first + token_position(token)), token);
  return Element(token_key(token), payload, destination(token_digit(token), at));
}

fn write_elements() {
  for (var first = thread; first < tile_count; first += REPAIR_STRIDE) {
    var batch = array<Element, 4>();
    for (var i = 0u; i < 4u; i++) { // unroll
      batch[i] = element_in_slot(min(first + i * THREADS, tile_count - 1u));
    }
    for (var i = 0u; i < 4u; i++) { // unroll
      if first + i * THREADS < tile_count {
        write_key(batch[i].destination, batch[i].key);
        write_payload(batch[i].destination, batch[i].payload);
      }
    }
  }
}

fn repair_tile(span: Span, is_last: bool) {
  read_tokens();
  sort_tokens_exactly();
  var bucket = find_bucket();
  bucket.count = without_padding(bucket.count);
  publish_count(span, bucket.count);
  start_prefix(span, false);
  finish_prefix(span, bucket, is_last, false);
  storageBarrier(); // A failed attempt has written to the same places.
  write_elements();
}
