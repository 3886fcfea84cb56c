// The rows that a step of top-k reads: the caller's, or an earlier step's candidates, whose `columns`
// say where in the caller's row they were. Equal keys always lie in the order of their columns.
//
// A key's *score* is its ordered form, in which the best is the least. Past its end, a row reads as
// the worst key. That padding comes last, so it loses every tie.

#include "top_k/parts/entry.wgsl"

struct Row {
  index: u32,
  first: u32,
  length: u32,
}

// Of the caller's row.
fn whole_length(index: u32) -> u32 {
  return min(params.row_length, elements - index * params.row_length);
}

fn row_at(index: u32) -> Row {
  return Row(index, index * params.width, select(whole_length(index), params.width, params.is_padded != 0u));
}

fn worst_score() -> Key { return key_bits(0u, params.end_bit); }

fn worst_key() -> Key {
  let is_minus_infinity = IS_FLOAT & (params.flip_low != 0u);
  let high = select(params.ones ^ params.flip, params.sign | params.infinity, is_minus_infinity);
  return with_key_word(Key(~params.flip_low), KEYS_WORDS - 1u, high);
}

// Clamps the load instead of branching around it, so that many can be in flight.
fn key_at(row: Row, place: u32) -> Key {
  let key = key_unpack(keys_read(row.first + min(place, row.length - 1u)));
  return select(worst_key(), key, place < row.length);
}

fn column_at(row: Row, place: u32) -> u32 {
#if HAS_COLUMNS
  return columns_load(row.first + min(place, row.length - 1u));
#else
  return place;
#endif
}

// The place in the sorted row of its first result. Only the n-th element's is not zero.
fn first_rank(row: Row) -> u32 {
#if HAS_GPU_N
  return min(gpu_n_load(0u), row.length - 1u);
#else
  return min(params.n, row.length - 1u);
#endif
}

// A short last row and a k on the GPU leave fewer results than a row of the output has room for.
fn results_in(row: u32) -> u32 {
  var results = select(params.k, min(params.k, whole_length(row)), params.is_last != 0u);
#if HAS_GPU_K
  results = min(results, gpu_k_load(0u));
#endif
  return results;
}

fn put(index: u32, key: Key, column: u32) {
#if HAS_LIST
  list_write(index, entry_pack(Entry(ordered(key), column)));
#elif HAS_OUTPUT
  output_write(index, key_pack(key));
#endif
  output_columns_store(index, column);
}
