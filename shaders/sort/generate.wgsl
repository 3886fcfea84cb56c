// Reads an `input` that is made as it is read, only so that it is made.

#include "tile/visit.wgsl"

fn visit(words: array<u32, INPUT_WORDS>, index: u32) {}
fn run(group: u32) { visit_all(0u, work.count, group, work.groups); }
