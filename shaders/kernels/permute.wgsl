// Gathers or SCATTERS by `indices`, a thread for each word. `params.length` bounds the indices.

fn run(group: u32) {
  var indices = array<u32, ROWS>();
  var words = array<u32, ROWS>();
  for (var first = 0u; first < TILE * OUTPUT_WORDS; first += ROWS * THREADS) {
    for (var row = 0u; row < ROWS; row++) { // unroll
      let at = first + row * THREADS + thread;
      indices[row] = indices_load(min(group * TILE + at / OUTPUT_WORDS, work.count - 1u));
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      let at = first + row * THREADS + thread;
      let source = select(min(indices[row], max(params.length, 1u) - 1u),
                          min(group * TILE + at / OUTPUT_WORDS, work.count - 1u), SCATTERS);
      words[row] = input_load_word(source, at % OUTPUT_WORDS);
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      let at = first + row * THREADS + thread;
      let i = group * TILE + at / OUTPUT_WORDS;
      let is_mine = (at < TILE * OUTPUT_WORDS) & (i < work.count);
      let in_range = indices[row] < params.length;
      if is_mine & (in_range | !SCATTERS) {
        output_store_word(select(i, indices[row], SCATTERS), at % OUTPUT_WORDS,
                          select(0u, words[row], in_range | SCATTERS));
      }
    }
  }
}
