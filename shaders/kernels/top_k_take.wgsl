// One of top-k's steps between sorts, with a thread for each of `params.width` results in each row.
//
//     FIRST_RANKED   the first entries of each row of `order`, as columns of that row
//     CANDIDATES     the scores of the `chosen` groups
//     otherwise      the results: the first entries of `order`, traced back to the keys

#include "tile/top_k.wgsl"

#if HAS_ORDER
fn ranked(row: u32, i: u32) -> u32 {
  return order_load(row * params.order_width + i) - row * params.order_width;
}
#endif

// The column in `keys` of a row's i-th candidate.
fn column_of(row: u32, i: u32) -> u32 {
#if HAS_CHOSEN
  return chosen_load(row * params.k + i / params.group_size) * params.group_size +
         i % params.group_size;
#else
  return i;
#endif
}

fn run(group: u32) {
  let index = group * THREADS + thread;
  if index >= work.count { return; }
  let row = index / params.width;
  let i = index % params.width;
#if FIRST_RANKED
  output_store(index, ranked(row, i));
#elif CANDIDATES
  output_write(index, key_pack(score(row, column_of(row, i), row_length(row))));
#else
  if i >= row_length(row) { return; }
  let column = column_of(row, ranked(row, i));
#if HAS_OUTPUT
  output_write(index, keys_read(row * params.row_length + column));
#endif
  output_indices_store(index, column);
#endif
}
