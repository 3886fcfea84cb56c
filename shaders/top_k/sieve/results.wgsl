// Writes the k best of each row's list.

#include "top_k/parts/rank.wgsl"

var<workgroup> listed: u32;

fn on_rank(row: u32, entry: Entry, rank: u32) {
  if rank < results_in(row) { put(row * params.k + rank, key_at(row_at(row), entry.place), entry.place); }
}

fn run(group: u32) {
  let row = row_of_group(group);
  if thread == 0u { listed = min(lengths_load(row), params.room); }
  rank_entries(group, row * params.room, workgroupUniformLoad(&listed));
}
