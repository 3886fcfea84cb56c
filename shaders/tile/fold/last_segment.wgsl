// Only what a segmented scan carries out of the tile: the total of its last segment. Elements before
// that are not read, so short segments make this step of a hierarchical scan nearly free.

#choose "tile/heads"
#include "tile/neighbours.wgsl"

fn scan_tile(tile: u32) -> Scanned {
  heads = head_bits(first_element(tile), ITEMS);
  var sum = Sum(identity(), countOneBits(heads));
  let counted = workgroup_scan(sum);
  if counted.before.heads + sum.heads == counted.total.heads {
    load_tile(tile);
    sum = fold_neighbours();
  }
  workgroupBarrier();
  return workgroup_scan(sum);
}
