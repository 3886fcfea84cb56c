// Orders each group of `indices` by 32-bit random keys, in place. Ties go by position under the
// group's random mask, so a tied pair takes either order with equal chance.

#include "sort/parts/even_ranks.wgsl"
#include "value/permutation.wgsl"

// By Chernoff's bound a group is larger with a chance below 10^-11. Its last members would then
// stay in index order.
const CAPACITY = 2045u;
const_assert ITEMS * THREADS == 2048u && MEAN_GROUP <= 1728u;
const BIN_BITS = 11u;
const TIE_BITS = 11u;

var<private> begin: u32;
var<private> size: u32;
var<private> mask: u32;

// A thread holds vectors of 4 positions, aligned in the whole array as the draws are. Positions
// before the group wrap around.
fn vector(row: u32) -> u32 { return begin / 4u + row * THREADS + thread; }
fn position(item: u32) -> u32 { return vector(item / 4u) * 4u + item % 4u - begin; }
fn is_key(item: u32) -> bool { return position(item) < size; }
fn tie_break(item: u32) -> u32 { return (position(item) ^ mask) & TIE_MASK; }

fn run(group: u32) {
  let end = offsets_load(group + 1u);
  if offsets_load(group) == end { return; }
  begin = offsets_load(group);
  size = min(end - begin, CAPACITY);
  mask = masks_load(group);
  var members = array<u32, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    members[i] = indices_load(begin + min(position(i), size - 1u));
  }
  clear_bins();
  workgroupBarrier();
  for (var row = 0u; row < ROWS; row++) { // unroll
    if vector(row) * 4u < begin + size {
      let words = draws(ORDER_DRAWS, vector(row));
      for (var i = 0u; i < 4u; i++) { // unroll
        add_to_bin(row * 4u + i, words[i]);
      }
    }
  }
  workgroupBarrier();
  rank_in_bins(place_keys());

  storageBarrier();
  stage_by_rank(members);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let at = i * THREADS + thread;
    if at < size { indices_store(begin + at, atomicLoad(&staging[at])); }
  }
}
