// The cuts of a merge. The including file defines `pair_of(tile)`, and `first_key(index)` and
// `second_key(index)` for the pair's lists.

#include "merge/parts/pair.wgsl"
#include "value/compare.wgsl"

var<private> aimed_pair: Pair;
var<private> aimed_position: u32;

fn aim(tile: u32) -> vec2u {
  aimed_pair = pair_of(tile);
  aimed_position = min((tile + 1u) * TILE, work.count);
  return cut_bounds(aimed_pair, aimed_position);
}

fn is_before(index: u32) -> bool {
  return !goes_before(second_key(second_cut(aimed_pair, aimed_position, index + 1u)), first_key(index));
}
