// Writes how many runs of `keys` start in each tile.

#include "tile/neighbours.wgsl"
#include "tile/segments/keys.wgsl"

fn run(group: u32) {
  let tile = work.groups - 1u - group; // The next step finds the first tiles in the cache.
  let count = min(elements_left(first_element(tile)), ITEMS);
  let total = workgroup_scan(Sum(identity(), countOneBits(extractBits(find_heads(tile), 0u, count)))).total;
  if thread == 0u { runs_before_store(tile, total.heads); }
}
