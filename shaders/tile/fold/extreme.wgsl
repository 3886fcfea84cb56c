// Only the total, and only in thread 0, for argmin or argmax of 32-bit numbers. To find the best score and
// then the first element with that score takes far fewer instructions than combining them would.

#include "tile/striped.wgsl"

var<workgroup> best_score: atomic<i32>;
var<workgroup> first_best: atomic<u32>;

// Greater is better, and NaN is best.
fn score(number: Number) -> i32 {
  let value = as_integer(number);
  return select(select(~value, value, OP_ARGMAX), 0x7fffffff, is_not_a_number(number));
}

fn scan_tile(tile: u32) -> Scanned {
  var best = score(worst());
  if thread == 0u {
    atomicStore(&best_score, best);
    atomicStore(&first_best, 0xffffffffu);
  }
  workgroupBarrier();
  load_tile(tile);
  var scores = array<i32, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    scores[i] = score(items[i / VECTOR][i % VECTOR].number);
    best = max(best, scores[i]);
  }
  atomicMax(&best_score, best);
  workgroupBarrier();
  if best == atomicLoad(&best_score) {
    var item = 0u;
    for (var turn = 0u; turn < ITEMS; turn++) { // unroll
      item = select(item, ITEMS - 1u - turn, scores[ITEMS - 1u - turn] == best);
    }
    atomicMin(&first_best, vector_start(tile, item / VECTOR) + item % VECTOR);
  }
  workgroupBarrier();
  // Reading it again saves a register for each element's number and index.
  let index = atomicLoad(&first_best);
  var first = empty_sum();
  if (thread == 0u) & (index < work.count) { first = element(input_read(index), index); }
  return Scanned(empty_sum(), first);
}
