// `rank_field(key)` is what a tile is ranked by. A wide key is often two numbers, such as an edge's vertices,
// and the lower seldom fills its word. That leaves keys in tight clusters, so a kernel may stretch the tile's
// low words over the whole word. Their order stays.

#include "sort/parts/tile.wgsl"

struct Bounds {
  least: Key,
  greatest: Key,
  zeros: u32, // So many low bits are zero in every field.
}

var<workgroup> low_extremes: array<atomic<u32>, 2>;
var<workgroup> low_range: vec2u;
var<private> least_low: u32;
var<private> low_shift: u32;

fn rank_field(key: Key) -> Key {
  let field = sort_field(key);
  return with_key_word(field, 0u, (key_word(field, 0u) - least_low) << low_shift);
}

// Call this, and a barrier, before `stretch_low_words`.
fn prepare_stretch() {
  if (KEY_WORDS == 2u) & (thread < 2u) { atomicStore(&low_extremes[thread], thread - 1u); }
}

fn find_low_range() -> vec2u {
  var own = vec2u(0xffffffffu, 0u);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let low = key_word(sort_field(keys[i]), 0u);
    if has_position(i) { own = vec2u(min(own.x, low), max(own.y, low)); }
  }
  atomicMin(&low_extremes[0], own.x);
  atomicMax(&low_extremes[1], own.y);
  workgroupBarrier();
  if thread == 0u { low_range = vec2u(atomicLoad(&low_extremes[0]), atomicLoad(&low_extremes[1])); }
  return workgroupUniformLoad(&low_range);
}

// From bounds on the keys' `sort_field` to bounds on their `rank_field`. Has a barrier.
fn stretch_low_words(least: Key, greatest: Key) -> Bounds {
  var bounds = Bounds(least, greatest, params.begin_bit);
  if KEY_WORDS == 2u {
    let range = find_low_range();
    let shift = countLeadingZeros(range.y - range.x) % 32u;
    let ends = (clamp(vec2u(key_word(least, 0u), key_word(greatest, 0u)), range.xx, range.yy) - range.xx) << vec2u(shift);
    bounds = Bounds(with_key_word(least, 0u, ends.x), with_key_word(greatest, 0u, ends.y), params.begin_bit + shift);
    least_low = range.x;
    low_shift = shift;
  } else {
    workgroupBarrier();
  }
  return bounds;
}
