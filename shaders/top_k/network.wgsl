// Sorts short rows with the network of sort/network.wgsl, and writes k results of each. A tile is
// as many rows as fit when each is padded to 2^params.levels keys.

#include "sort/network/bitonic.wgsl"
#include "top_k/parts/rows.wgsl"

// For sort/network/state.wgsl.
fn keys_in_read(index: u32) -> array<u32, KEYS_WORDS> { return keys_read(index); }

fn run(group: u32) {
  let first_row = group * (TILE >> params.levels);
  let rows = min(TILE >> params.levels, work.count - first_row);
  let last_place = (1u << params.levels) - 1u;
  var keys = array<Key, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let row = row_at(first_row + min(position(i) >> params.levels, rows - 1u));
    keys[i] = key_at(row, position(i) & last_place);
  }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    staging[slot_of_item(i)] = token_of(keys[i], position(i));
  }
  workgroupBarrier();
  filled = rows << params.levels;
  sort_blocks(params.levels);

  for (var result = thread; result < rows * params.k; result += THREADS) {
    let row = row_at(first_row + result / params.k);
    let rank = result % params.k;
    let token = staging[slot(((result / params.k) << params.levels) + first_rank(row) + rank)];
    let place = low_word(token) & last_place;
    if rank < results_in(row.index) {
      put(first_row * params.k + result, key_at(row, place), column_at(row, place));
    }
  }
}
