// One pass of a radix selection over a chunk of a row. It does nothing once the bracket is done.

#include "top_k/parts/chunk.wgsl"

fn run(group: u32) {
  let chunk = chunk_of(group);
  let bracket = resume(group, chunk.row);
  if thread == 0u { store_bracket(group, bracket); }
  if bracket.is_done != 0u { return; }

  count_keys(chunk.row, chunk.begin, chunk.end, bracket);
  for (var i = thread; i <= BINS; i += THREADS) {
    let count = atomicLoad(&counters[i]);
    if count != 0u { totals_add(totals_at(chunk.row.index, params.turn) + i, count); }
  }
  accumulate();
  for (var i = thread; i <= BINS; i += THREADS) { sums_store(group * (BINS + 1u) + i, atomicLoad(&counters[i])); }
}
