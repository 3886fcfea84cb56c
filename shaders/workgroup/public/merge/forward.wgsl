// Each file of this folder defines `merge_whole_runs(threads)`, which merges a full tile's runs of so many
// threads in pairs, and returns the places that the thread's keys had.

#include "merge/parts/sort.wgsl"

fn merge_whole_runs(threads: u32) -> array<u32, ITEMS> { return merge_runs(threads, TILE); }
