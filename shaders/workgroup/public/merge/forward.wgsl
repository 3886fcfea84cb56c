// Each file of this folder defines `merge_whole_runs(threads)`, which merges a full tile's runs of so many
// threads in pairs.

#include "merge/parts/sort.wgsl"

fn merge_whole_runs(threads: u32) { merge_runs(threads, TILE); }
