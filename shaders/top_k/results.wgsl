// Copies k results of each sorted row. A sort of the caller's keys counts its indices from the
// first row's start.

#include "top_k/parts/rows.wgsl"

fn run(group: u32) {
  let index = group * THREADS + thread;
  if index >= work.count { return; }
  let row = row_at(index / params.k);
  let place = first_rank(row) + index % params.k;
  if index % params.k < results_in(row.index) {
    put(index, key_at(row, place), column_at(row, place) - select(row.first, 0u, params.is_padded != 0u));
  }
}
