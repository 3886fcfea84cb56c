// Only the total, for argmin or argmax of 32-bit numbers. To find a thread's best score and then its
// first element with that score takes a third of the instructions that combining them would.

#include "tile/striped.wgsl"

// Greater is better, and NaN is best.
fn score(number: Number) -> i32 {
  let value = as_integer(number);
  return select(select(~value, value, OP_ARGMAX), 0x7fffffff, is_not_a_number(number));
}

fn scan_tile(tile: u32) -> Scanned {
  load_tile(tile);
  var scores = array<i32, ITEMS>();
  var best = score(worst());
  for (var i = 0u; i < ITEMS; i++) { // unroll
    scores[i] = score(items[i / VECTOR][i % VECTOR].number);
    best = max(best, scores[i]);
  }
  var item = 0u;
  for (var turn = 0u; turn < ITEMS; turn++) { // unroll
    item = select(item, ITEMS - 1u - turn, scores[ITEMS - 1u - turn] == best);
  }
  // Reading it again saves a register for each element's number and index.
  let index = vector_start(tile, item / VECTOR) + item % VECTOR;
  var first = empty_sum();
  if index < work.count { first = element(input_read(index), index); }
  return workgroup_scan(first);
}
