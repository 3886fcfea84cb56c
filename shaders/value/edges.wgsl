// `edges` holds, for each edge, the least sample that is not below it. It leaves out edges above
// every sample.

#include "value/key.wgsl"

fn search_edges(key: Key, first: u32, end: u32) -> u32 {
  if is_nan(key) { return params.bins; }
  let sample = ordered(key);
  var low = first;
  var high = end;
  while low < high {
    let middle = (low + high) / 2u;
    if precedes(sample, ordered(key_unpack(edges_read(middle)))) {
      high = middle;
    } else {
      low = middle + 1u;
    }
  }
  if (params.closes != 0u) & (low > params.bins) {
    if all(sample == ordered(key_unpack(edges_read(params.bins)))) { return params.bins - 1u; }
  }
  return low - 1u;
}
