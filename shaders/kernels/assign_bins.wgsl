// Writes each key's bucket to `output`. Keys outside the bins go to the nearest.

#include "tile/visit.wgsl"
#include "value/bin.wgsl"

fn visit(words: array<u32, INPUT_WORDS>, i: u32) {
  let bin = bin_of(words, i);
  output_store(i, select(min(bin, params.bins - 1u), 0u, bin == BELOW));
}

fn run(group: u32) { visit_all(0u, work.count, group, work.groups); }
