// Counts the current digit's values in a tile of `keys_in`, without keeping the keys.

#include "value/key.wgsl"

// With few digits, atomics would queue at few counters, so each gets several.
const COPIES = 256u >> RADIX_BITS;

// A kernel may use it for something else between counts.
var<workgroup> digit_table: array<atomic<u32>, 256>;

// Returns to thread d the count of digit d among `count` keys. `digit_table` must be free.
fn count_tile_digits(first: u32, count: u32) -> u32 {
  for (var i = thread; i < 256u; i += THREADS) { atomicStore(&digit_table[i], 0u); }
  workgroupBarrier();
  // Four loads at a time are in flight, in few registers.
  for (var batch = thread; batch < count; batch += 4u * THREADS) {
    var digits = array<u32, 4>();
    for (var i = 0u; i < 4u; i++) { // unroll
      digits[i] = digit_of(key_unpack(keys_in_read(first + min(batch + i * THREADS, count - 1u))));
    }
    for (var i = 0u; i < 4u; i++) { // unroll
      atomicAdd(&digit_table[digits[i] * COPIES + thread % COPIES],
                u32(batch + i * THREADS < count));
    }
  }
  workgroupBarrier();
  var sum = 0u;
  if thread < (1u << RADIX_BITS) {
    for (var copy = 0u; copy < COPIES; copy++) {
      sum += atomicLoad(&digit_table[thread * COPIES + copy]);
    }
  }
  return sum;
}
