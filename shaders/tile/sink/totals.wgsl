// Writes only each segment's total, which its last element holds. It goes to `output` by the
// segment's number or, if empty segments make that unknown, BY_ELEMENT.

#choose "tile/heads"
#include "tile/scan.wgsl"

fn store_sum(i: u32, sum: Sum) {
#if HAS_OUTPUT_KEYS
  if is_head(i) { output_keys_write(sum.heads - 1u, keys_read(i)); }
#endif
  let is_last = i + 1u == work.count;
#if HAS_OUTPUT
  if is_last | is_head(min(i + 1u, work.count - 1u)) {
    output_write(select(sum.heads - 1u, i, BY_ELEMENT), value_pack(sum.value));
  }
#endif
  if is_last { output_count_store(0u, sum.heads); }
}

fn store_tile(tile: u32, before: Sum) {
  for (var row = 0u; row < ROWS; row++) { // unroll
    for (var i = 0u; i < VECTOR; i++) { // unroll
      let index = vector_start(tile, row) + i;
      if index < work.count { store_sum(index, join(before, items[row][i])); }
    }
  }
}
