// Stores staged keys of 8 or 16 bits by whole words, since a single one takes two atomics. `staging` must
// have them by slot.

#include "sort/parts/scatter.wgsl"

const STORED = 0x10000u; // Marks a key in `staging`.

// Thread d stores the keys at both ends of its bucket that do not fill a word.
fn store_ends() {
  let head = min((0u - destination(thread, own_bucket.start)) % KEYS_TO_A_WORD, own_bucket.count);
  let tail = (own_bucket.count - head) % KEYS_TO_A_WORD;
  for (var i = 0u; i < head + tail; i++) {
    let at = own_bucket.start + select(own_bucket.count + head - 1u - i, i, i < head);
    keys_out_store(destination(thread, at), atomicOr(&staging[at], STORED));
  }
}

fn store_keys() {
  if thread < RADIX { store_ends(); }
  workgroupBarrier();
  // Each whole word has just one of these slots.
  for (var i = 0u; i < WORD_ITEMS; i++) { // unroll
    let at = slot(i) * KEYS_TO_A_WORD;
    let key = atomicLoad(&staging[min(at, TILE - 1u)]);
    if (at < tile_count) & (key < STORED) {
      let place = destination(digit_of(key), at);
      let lead = place % KEYS_TO_A_WORD;
      var word = array<array<u32, 1>, KEYS_TO_A_WORD>();
      for (var k = 0u; k < KEYS_TO_A_WORD; k++) { // unroll
        word[k][0] = atomicLoad(&staging[at - lead + k]);
      }
      keys_out_write_vector(place - lead, word);
    }
  }
#if HAS_VALUES_OUT
  for (var i = 0u; i < ITEMS; i++) { // unroll
    find_destination(i, staged(i) % STORED);
  }
#endif
}
