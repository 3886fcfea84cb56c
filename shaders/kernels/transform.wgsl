// Writes a function of the inputs to `output`: ROWS vectors of VECTOR elements a thread. A thread
// reads only the elements that it writes, so the output may be an input.
//
// The planner supplies `compute(index)`, an element's words, and `compute_vector(first)`.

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
