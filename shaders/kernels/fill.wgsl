// Sets every word of `output`'s element i to `params.word + i * params.step`.

fn run(group: u32) {
  for (var i = thread; i < TILE * OUTPUT_WORDS; i += THREADS) {
    let index = group * TILE + i / OUTPUT_WORDS;
    let word = params.word + index * params.step;
    if index < work.count { output_store_word(index, i % OUTPUT_WORDS, word); }
  }
}
