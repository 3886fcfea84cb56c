// A thread merges forward from its own cut and backward from the next thread's. Each step of a merge waits
// for the one before, so this halves the wait, at the price of a barrier.

#include "merge/parts/sort.wgsl"

var<workgroup> cuts: array<u32, THREADS>;
var<private> places: array<u32, ITEMS>; // That the merged keys had.

// Each list's next place, and its key there.
struct Cursor { first: u32, second: u32, first_head: Words, second_head: Words }

fn cursor_at(first: u32, second: u32) -> Cursor {
  return Cursor(first, second, staged_key(first), staged_key(second));
}

// Takes output `k` from one of the lists, and moves on in that.
fn take(k: u32, at: Cursor, takes_second: bool, step: u32) -> Cursor {
  places[k] = select(at.first, at.second, takes_second);
  let head = staged_key(places[k] + step);
  var moved = at;
  moved.first = select(at.first + step, at.first, takes_second);
  moved.second = select(at.second, at.second + step, takes_second);
  for (var w = 0u; w < KEY_SIZE; w++) { // unroll
    keys[k][w] = select(at.first_head[w], at.second_head[w], takes_second);
    moved.first_head[w] = select(head[w], at.first_head[w], takes_second);
    moved.second_head[w] = select(at.second_head[w], head[w], takes_second);
  }
  return moved;
}

fn take_front(k: u32, at: Cursor, pair: Pair) -> Cursor {
  let is_less = goes_before(at.second_head, at.first_head);
  return take(k, at, (at.second < pair.end) & ((at.first >= pair.middle) | is_less), 1u);
}

fn take_back(k: u32, at: Cursor, pair: Pair) -> Cursor {
  let is_less = goes_before(at.second_head, at.first_head);
  let takes_first = (i32(at.first) >= i32(pair.begin)) & ((at.second < pair.middle) | is_less);
  return take(k, at, !takes_first, ~0u);
}

fn merge_whole_runs(threads: u32) -> array<u32, ITEMS> {
  let pair = pair_of_runs(threads, TILE);
  stage_keys();
  let cut = staged_cut(pair, blocked(0u), threads * ITEMS);
  cuts[thread] = cut;
  var front = cursor_at(cut, second_cut(pair, blocked(0u), cut));
  workgroupBarrier();
  let next_cut = select(cuts[(thread + 1u) % THREADS], pair.middle, blocked(ITEMS) == pair.end);
  var back = cursor_at(next_cut - 1u, second_cut(pair, blocked(ITEMS), next_cut) - 1u);
  for (var k = 0u; k < ITEM_PAIRS; k++) { // unroll
    front = take_front(k, front, pair);
    back = take_back(ITEMS - 1u - k, back, pair);
  }
  if ITEMS % 2u != 0u { front = take_front(ITEM_PAIRS, front, pair); }
  return places;
}
