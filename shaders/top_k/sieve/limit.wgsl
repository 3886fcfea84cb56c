// Finds the k-th best of each row's strands, and empties the row's list.

#include "top_k/parts/rank.wgsl"

fn on_rank(row: u32, entry: Entry, rank: u32) {
  if rank == params.k - 1u {
    limits_write(row, entry_pack(entry));
    lengths_store(row, 0u);
  }
}

fn run(group: u32) { rank_entries(group, row_of_group(group) * params.strands, params.strands); }
