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
  for (var row = 0u; row < ROWS; row++) { // unroll
    let first = vector_start(group, row);
    if first + VECTOR <= work.count { output_write_vector(first, input_read_vector(first)); }
  }
  let rest = work.count % VECTOR;
  if (thread == 0u) & (rest != 0u) {
    for (var i = 0u; i < VECTOR; i++) { // unroll
      vectors[0][i] = input_read(work.count - rest + min(i, rest - 1u));
    }
    output_write_partial_vector(work.count - rest, vectors[0], rest);
  }
}
#else
// Single elements are stored fastest where neighbouring threads write neighbours.
fn run(group: u32) {
  var elements = array<array<u32, OUTPUT_WORDS>, ITEMS>();
  let first = group * TILE + thread;
  if (group + 1u) * TILE > work.count {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      elements[i] = input_read(min(first + i * THREADS, work.count - 1u));
    }
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if first + i * THREADS < work.count { output_write(first + i * THREADS, elements[i]); }
    }
    return;
  }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    elements[i] = input_read(first + i * THREADS);
  }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    output_write(first + i * THREADS, elements[i]);
  }
}
#endif
