// Writes to `output` whether each element passes the user's `predicate`.

#include "tile/visit.wgsl"

fn visit(words: array<u32, INPUT_WORDS>, i: u32) {
  output_store(i, u32(predicate(stored_unpack(words), i)));
}

fn run(group: u32) { visit_all(0u, work.count, group, work.groups); }
