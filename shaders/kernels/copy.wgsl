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
#else
#include "tile/map.wgsl"

fn compute(index: u32) -> array<u32, OUTPUT_WORDS> { return input_read(index); }

fn compute_vector(first: u32) -> array<array<u32, OUTPUT_WORDS>, VECTOR> {
  return input_read_vector(first);
}
#endif
