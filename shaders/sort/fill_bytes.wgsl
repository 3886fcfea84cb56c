// Writes sorted bytes from nothing but the offsets that sort/offsets.wgsl has left in `status`.

#include "value/key.wgsl"

const INCLUSIVE = 0x80000000u;

var<workgroup> starts: array<u32, 256>;

// The last digit that starts at or before `index`.
fn digit_at(index: u32) -> u32 {
  var digit = 0u;
  for (var half = 128u; half != 0u; half /= 2u) {
    digit += select(0u, half, starts[digit + half] <= index);
  }
  return digit;
}

fn write_keys(first: u32) {
  var keys = array<array<u32, 1>, VECTOR>();
  let digit = digit_at(first);
  for (var i = 0u; i < VECTOR; i++) { // unroll
    keys[i][0] = digit ^ params.flip;
  }
  if (digit != 255u) & (starts[(digit + 1u) % 256u] < first + VECTOR) {
    for (var i = 0u; i < VECTOR; i++) { // unroll
      keys[i][0] = digit_at(first + i) ^ params.flip;
    }
  }
  if first + VECTOR <= work.count {
    keys_out_write_vector(first, keys);
  } else {
    keys_out_write_partial_vector(first, keys, work.count - first);
  }
}

fn run(group: u32) {
  for (var i = thread; i < 256u; i += THREADS) { starts[i] = status_load(i) - INCLUSIVE; }
  workgroupBarrier();
  let end = min((group + 1u) * TILE, work.count);
  for (var first = group * TILE + thread * VECTOR; first < end; first += THREADS * VECTOR) {
    write_keys(first);
  }
}
