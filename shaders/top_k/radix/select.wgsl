// A whole radix selection, by one workgroup for each row. The later passes read from a cache.

#include "top_k/parts/take.wgsl"

var<workgroup> listed: u32;

fn run(group: u32) {
#if HAS_LIST
  // In a sieve, this only redoes a list that overflowed.
  if thread == 0u { listed = lengths_load(group); }
  if workgroupUniformLoad(&listed) <= params.room { return; }
#endif
  let row = row_at(group);
  var bracket = open_bracket(Key(), worst_score());
  while bracket.is_done == 0u {
    count_keys(row, 0u, padded_length(row), bracket);
    bracket = narrowed(row, bracket);
  }
#if FINDS_NTH
  find_nth(row, 0u, row.length, bracket, 0u);
#else
  take_keys(row, 0u, padded_length(row), bracket, vec2u());
  pad_output(row, bracket, 0u, 1u);
#endif
}
