// Copies `input` to `output`: ROWS vectors of VECTOR elements a thread, or word by word if the
// elements are wide.

#if BY_WORDS
fn run(group: u32) {
  for (var i = thread; i < TILE * OUTPUT_WORDS; i += THREADS) {
    let index = group * TILE + i / OUTPUT_WORDS;
    let w = i % OUTPUT_WORDS;
    if index < work.count { output_store_word(index, w, input_load_word(index, w)); }
  }
}
#elif OUTPUT_BY_VECTORS
fn vector_start(group: u32, row: u32) -> u32 {
  return group * TILE + (row * THREADS + thread) * VECTOR;
}

fn run(group: u32) {
  var vectors = array<array<array<u32, OUTPUT_WORDS>, VECTOR>, ROWS>();
  if (group + 1u) * TILE <= work.count {
    for (var row = 0u; row < ROWS; row++) { // unroll
      vectors[row] = input_read_vector(vector_start(group, row));
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      output_write_vector(vector_start(group, row), vectors[row]);
    }
    return;
  }
  // Loads past the end repeat the last element, so that they need no branch.
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < VECTOR; i++) { // unroll
      vectors[row][i] = input_read(min(vector_start(group, row) + i, work.count - 1u));
    }
  }
  for (var row = 0u; row < ROWS; row++) { // unroll
    let first = vector_start(group, row);
    if first < work.count { output_write_partial_vector(first, vectors[row], work.count - first); }
  }
}
#else
// Single elements are stored fastest where neighbouring threads write neighbours.
fn run(group: u32) {
  var elements = array<array<u32, OUTPUT_WORDS>, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    elements[i] = input_read(min(group * TILE + i * THREADS + thread, work.count - 1u));
  }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let index = group * TILE + i * THREADS + thread;
    if index < work.count { output_write(index, elements[i]); }
  }
}
#endif
