// Ranks a row's `ranked` entries by counting, with `params.rankers` threads for each. A row has
// enough threads for `params.strands` entries at a time.

#include "top_k/parts/rows.wgsl"

var<workgroup> ranks: array<atomic<u32>, THREADS>;

fn row_of_group(group: u32) -> u32 { return group * (THREADS / params.rankers) / params.strands; }

// Calls the kernel's `on_rank(row, entry, rank)` for each of `length` entries from `first` on.
fn rank_entries(group: u32, first: u32, length: u32) {
  let team = thread / params.rankers;
  let ranker = thread % params.rankers;
  for (var start = group * (THREADS / params.rankers) % params.strands; start < length; start += params.strands) {
    let entry = entry_unpack(ranked_read(first + min(start + team, length - 1u)));
    if ranker == 0u { atomicStore(&ranks[team], 0u); }
    workgroupBarrier();
    var rank = 0u;
    for (var next = ranker; next < length; next += BATCH * params.rankers) {
      for (var i = 0u; i < BATCH; i++) { // unroll
        let other = next + i * params.rankers;
        rank += u32((other < length) & beats(entry_unpack(ranked_read(first + min(other, length - 1u))), entry));
      }
    }
    if rank != 0u { atomicAdd(&ranks[team], rank); }
    workgroupBarrier();
    if (ranker == 0u) & (start + team < length) { on_rank(row_of_group(group), entry, atomicLoad(&ranks[team])); }
  }
}
