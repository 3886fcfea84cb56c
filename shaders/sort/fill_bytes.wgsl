// Writes sorted bytes from nothing but the offsets that sort/offsets.wgsl has left in `status`.

#include "value/key.wgsl"

const INCLUSIVE = 0x80000000u;

var<workgroup> starts: array<u32, 256>;

// The last digit that starts at or before `index`.
fn digit_at(index: u32) -> u32 {
  var found = 0u;
  for (var half = 128u; half != 0u; half /= 2u) {
    found += select(0u, half, starts[found + half] <= index);
  }
  return found;
}

var<private> digit: u32;     // At the start of the thread's last vector.
var<private> digit_end: u32; // Where its keys end.

fn write_keys(first: u32) {
  if first >= digit_end {
    digit = digit_at(first);
    digit_end = select(starts[(digit + 1u) % 256u], 0xffffffffu, digit == 255u);
  }
  var keys = array<array<u32, 1>, VECTOR>();
  for (var i = 0u; i < VECTOR; i++) { // unroll
    keys[i][0] = digit ^ params.flip;
  }
  if first + VECTOR <= min(digit_end, work.count) {
    keys_out_write_vector(first, keys);
    return;
  }
  for (var i = 0u; i < VECTOR; i++) { // unroll
    keys[i][0] = digit_at(first + i) ^ params.flip;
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
