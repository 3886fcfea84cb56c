// Prepares a merge. For each tile of its output, finds the part of each of the two runs that goes
// there, by a search along the merge path (Odeh and others, 2012). See sort/network/tile/merge.wgsl.

#include "sort/parts/chunk.wgsl"
#include "value/key.wgsl"

const CHUNK_TILES = CHUNK_KEYS / TILE;

fn field_at(i: u32) -> Key { return sort_field(key_unpack(keys_in_read(i))); }

// For both ends of a tile at once: of the first `merged` keys of the runs [left, right) and
// [right, end), how many are from the left one. Each round makes PROBES probes, to have them in flight
// together.
fn from_left(left: u32, right: u32, end: u32, merged: vec2u) -> vec2u {
  var low = merged - min(merged, vec2u(end - right));
  var high = min(merged, vec2u(right - left));
  while any(low < high) {
    let stride = (high - low) / (PROBES + 1u) + 1u;
    var passed = vec2u();
    for (var side = 0u; side < 2u; side++) { // unroll
      for (var probe = 0u; probe < PROBES; probe++) { // unroll
        let taken = low[side] + (probe + 1u) * stride[side];
        let at = min(taken, high[side]);
        let is_left = !precedes(field_at(min(right + merged[side] - at, end - 1u)),
                                field_at(left + max(at, 1u) - 1u));
        passed[side] += u32(is_left & (taken == at));
      }
    }
    low += passed * stride;
    high = min(high, low + stride - 1u);
  }
  return low;
}

fn run(group: u32) {
  let index = group * THREADS + thread;
  if index >= work.count { return; }
  let chunk = read_chunk(index / CHUNK_TILES);
  let first = chunk.first + index % CHUNK_TILES * TILE;
  var cut = array<u32, 5>();
  if (first < chunk.end) & (merges_of(chunk) >= params.merges_left) {
    let run_keys = CHUNK_KEYS << (merges_of(chunk) - params.merges_left);
    let before = (first - chunk.begin) % (2u * run_keys);
    let left = first - before;
    let right = min(left + run_keys, chunk.end);
    let count = min(chunk.end - first, TILE);
    let taken = from_left(left, right, min(right + run_keys, chunk.end), before + vec2u(0u, count));
    cut = array(left + taken.x, taken.y - taken.x, right + before - taken.x, first, count);
  }
  cuts_write(index, cut);
}
