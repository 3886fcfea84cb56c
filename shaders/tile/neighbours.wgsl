// A tile in which each thread holds ITEMS neighbouring elements, and folds them alone. That takes
// one workgroup scan for the whole tile, and suits kernels that write little.

#include "tile/load.wgsl"
#include "workgroup/scan.wgsl"

var<private> heads: u32; // Bit i is set if the thread's element i starts a segment.
const_assert ITEMS <= 32u;

fn first_element(tile: u32) -> u32 { return tile * TILE + thread * ITEMS; }
fn tile_end(tile: u32) -> u32 { return min((tile + 1u) * TILE, work.count); }
fn vector_start(tile: u32, row: u32) -> u32 { return first_element(tile) + row * VECTOR; }
fn item_value(i: u32) -> Value { return items[i / VECTOR][i % VECTOR].value; }
fn starts_segment(i: u32) -> bool { return (heads & (1u << i)) != 0u; }

fn fold_neighbours() -> Sum {
  var value = item_value(0u);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if starts_segment(i) {
      value = item_value(i);
    } else if i != 0u {
      value = combine(value, item_value(i));
    }
  }
  return Sum(value, countOneBits(heads));
}
