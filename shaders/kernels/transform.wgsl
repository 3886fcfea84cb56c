// Writes a function of the inputs to `output`: ROWS vectors of VECTOR elements a thread. A thread
// reads only the elements that it writes, so the output may be an input.
//
// The planner supplies `compute(index)`, an element's words, and `compute_vector(first)`. They call
// the conversions below for 8- and 16-bit numbers.

fn from_i8(words: array<u32, 1>) -> array<u32, 1> {
  return array(u32(extractBits(i32(words[0]), 0u, 8u)));
}

fn from_i16(words: array<u32, 1>) -> array<u32, 1> {
  return array(u32(extractBits(i32(words[0]), 0u, 16u)));
}

// WGSL's own conversions leave rounding, subnormals, infinities and NaN to the device.
fn from_f16(words: array<u32, 1>) -> array<u32, 1> {
  let magnitude = words[0] & 0x7fffu;
  var bits = (magnitude << 13u) + 0x38000000u;
  if magnitude >= 0x7c00u { bits |= 0x7f800000u; }
  if magnitude < 0x400u { bits = bitcast<u32>(f32(magnitude) * 0x1p-24f); }
  return array(bits | ((words[0] & 0x8000u) << 16u));
}

// Ties round to even.
fn to_f16(words: array<u32, 1>) -> array<u32, 1> {
  let magnitude = words[0] & 0x7fffffffu;
  var bits = min((magnitude - 0x38000000u + 0xfffu + ((magnitude >> 13u) & 1u)) >> 13u, 0x7c00u);
  if magnitude > 0x7f800000u { bits = 0x7e00u; }
  if magnitude < 0x38800000u { bits = u32(round(bitcast<f32>(magnitude) * 0x1p24f)); }
  return array(bits | ((words[0] >> 16u) & 0x8000u));
}

fn vector_start(group: u32, row: u32) -> u32 {
  return ((group * ROWS + row) * THREADS + thread) * VECTOR;
}

fn run(group: u32) {
  if (group + 1u) * ROWS * THREADS * VECTOR <= work.count {
    var vectors = array<array<array<u32, OUTPUT_WORDS>, VECTOR>, ROWS>();
    for (var row = 0u; row < ROWS; row++) { // unroll
      vectors[row] = compute_vector(vector_start(group, row));
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      output_write_vector(vector_start(group, row), vectors[row]);
    }
    return;
  }
  for (var row = 0u; row < ROWS; row++) {
    let first = vector_start(group, row);
    if first >= work.count { return; }
    let count = min(work.count - first, VECTOR);
    var vector = array<array<u32, OUTPUT_WORDS>, VECTOR>();
    for (var i = 0u; i < count; i++) { vector[i] = compute(first + i); }
    output_write_partial_vector(first, vector, count);
  }
}
