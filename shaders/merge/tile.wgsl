// Writes a tile of the merge of a pair of lists.

#include "merge/parts/cuts.wgsl"
#include "merge/parts/outputs.wgsl"

fn is_in_place() -> bool { return false; }

fn run(group: u32) {
  // Every other merge of a sort goes backward, and so starts where the one before has left keys in the cache.
  let tile = select(group, work.groups - 1u - group, params.backward != 0u);
  let pair = pair_of(tile);
  let first = tile * TILE;
  let length = min(work.count - first, TILE);
  let cuts = cuts_of(tile);
  let cut = select(cuts.x, first, first == pair.begin);
  let own = Pair(0u, clamp(cuts.y, cut, cut + length) - cut, length);
  // What a staged place adds to become an index, in each list.
  let shifts = vec2u(cut, second_cut(pair, first, cut) - own.middle);

  for (var row = 0u; row < ITEMS; row++) { // unroll
    let place = min(striped(row), length - 1u);
    keys[row] = key_at(place + select(shifts.y, shifts.x, place < own.middle));
  }
  stage_striped();
  origins = merge_staged(own, min(blocked(0u), length), TILE / 2u);
  store_keys(first, length);
  store_values(first, length, own.middle, shifts);
}
