// Writes a tile of `output`: ROWS vectors of VECTOR elements a thread. The including file defines
// `compute(index)`, an element's words, and `compute_vector(first)`. A thread computes only the
// elements that it writes, so they may be read from the output.

#if OUTPUT_BY_VECTORS && !BY_ELEMENTS
fn vector_start(group: u32, row: u32) -> u32 {
  return group * TILE + (row * THREADS + thread) * VECTOR;
}

fn run(group: u32) {
  var vectors = array<array<array<u32, OUTPUT_WORDS>, VECTOR>, ROWS>();
  if (group + 1u) * TILE <= work.count {
    for (var row = 0u; row < ROWS; row++) { // unroll
      vectors[row] = compute_vector(vector_start(group, row));
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      output_write_vector(vector_start(group, row), vectors[row]);
    }
    return;
  }
  for (var row = 0u; row < ROWS; row++) { // unroll
    let first = vector_start(group, row);
    if first + VECTOR <= work.count { output_write_vector(first, compute_vector(first)); }
  }
  let rest = work.count % VECTOR;
  if (thread == 0u) & (rest != 0u) {
    for (var i = 0u; i < VECTOR; i++) { // unroll
      vectors[0][i] = compute(work.count - rest + min(i, rest - 1u));
    }
    output_write_partial_vector(work.count - rest, vectors[0], rest);
  }
}
#else
// Single elements are stored fastest where neighbouring threads fill whole cache lines. So the
// `params.head` elements before the first such line come last.
fn wrapped(place: u32) -> u32 {
  let index = place + min(params.head, work.count);
  return select(index, index - work.count, index >= work.count);
}

fn run(group: u32) {
  var elements = array<array<u32, OUTPUT_WORDS>, ITEMS>();
  let first = group * TILE + thread;
  if (group + 1u) * TILE + params.head > work.count {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if first + i * THREADS < work.count { elements[i] = compute(wrapped(first + i * THREADS)); }
    }
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if first + i * THREADS < work.count { output_write(wrapped(first + i * THREADS), elements[i]); }
    }
    return;
  }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    elements[i] = compute(first + params.head + i * THREADS);
  }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    output_write(first + params.head + i * THREADS, elements[i]);
  }
}
#endif
