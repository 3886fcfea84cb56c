// Writes the bitmap `heads`, with a bit set for each element that starts a run of equal `keys`. A
// thread reads 8 vectors of 4 keys and writes one word.

#include "value/key.wgsl"

// Each thread's 4 bits of each row.
var<workgroup> nibbles: array<u32, THREADS>;

fn vector_start(group: u32, row: u32) -> u32 { return ((group * 8u + row) * THREADS + thread) * 4u; }
fn key_at(index: u32) -> Key { return ordered(key_unpack(keys_read(min(index, work.count - 1u)))); }

fn run(group: u32) {
  var keys = array<array<Key, 5>, 8>(); // The key before a vector, and then its own.
  for (var row = 0u; row < 8u; row++) { // unroll
    keys[row][0] = key_at(max(vector_start(group, row), 1u) - 1u);
  }
  if (group + 1u) * THREADS * 32u <= work.count {
    for (var row = 0u; row < 8u; row++) { // unroll
      let words = keys_read_vector(vector_start(group, row));
      for (var k = 0u; k < 4u; k++) { // unroll
        keys[row][k + 1u] = ordered(key_unpack(words[k]));
      }
    }
  } else {
    for (var row = 0u; row < 8u; row++) { // unroll
      for (var k = 0u; k < 4u; k++) { // unroll
        keys[row][k + 1u] = key_at(vector_start(group, row) + k);
      }
    }
  }
  var bits = u32(vector_start(group, 0u) == 0u);
  for (var row = 0u; row < 8u; row++) { // unroll
    for (var k = 0u; k < 4u; k++) { // unroll
      bits |= u32(any(keys[row][k] != keys[row][k + 1u])) << (row * 4u + k);
    }
  }
  nibbles[thread] = bits;
  workgroupBarrier();

  var word = 0u;
  for (var k = 0u; k < 8u; k++) { // unroll
    word |= ((nibbles[thread * 8u % THREADS + k] >> (thread * 8u / THREADS * 4u)) & 15u) << (k * 4u);
  }
  let index = group * THREADS + thread;
  if index * 32u < work.count { heads_store(index, word); }
}
