// Copies `input` to `output`: ROWS runs of RUN elements a thread, or word by word if they are wide.

fn run(group: u32) {
#if BY_WORDS
  for (var i = thread; i < TILE * OUTPUT_WORDS; i += THREADS) {
    let index = group * TILE + i / OUTPUT_WORDS;
    let w = i % OUTPUT_WORDS;
    if index < work.count { output_store_word(index, w, input_load_word(index, w)); }
  }
#else
  if (OUTPUT_BY_VECTORS | (RUN == 1u)) & ((group + 1u) * TILE <= work.count) {
    var runs = array<array<array<u32, OUTPUT_WORDS>, RUN>, ROWS>();
    for (var row = 0u; row < ROWS; row++) { // unroll
      runs[row] = input_read_run(group * TILE + (row * THREADS + thread) * RUN);
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      output_write_run(group * TILE + (row * THREADS + thread) * RUN, runs[row]);
    }
  } else {
    // Loads past the end repeat the last element, so that they need no branch.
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
}
