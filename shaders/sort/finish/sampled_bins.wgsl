// Counts a tile's keys in bins that follow their distribution. A sample of the tile gives the edges of
// INTERVALS, and each of those has evenly spaced bins. BAD_SAMPLE is a test switch.

#include "sort/finish/even_bins.wgsl"
#include "value/hash.wgsl"

// An interval's first bins are for the keys that equal its edge, which are spread by their positions.
// So are all bins of the empty intervals that equal edges leave before it.
const INTERVAL_BIN_BITS = BIN_BITS - INTERVAL_BITS;
const INTERVALS = 1u << INTERVAL_BITS;
const EDGE_BINS = 1u << (INTERVAL_BIN_BITS - 3u);
const HELPERS = THREADS / INTERVALS; // The threads that share an interval's work.

var<workgroup> drawn: array<array<Key, SHARE>, HELPERS>;
var<workgroup> edges: array<Key, INTERVALS + 1u>;
var<workgroup> intervals: array<Interval, INTERVALS>;

// A Line in two words. The second has its scale, a byte of its shift, and the first edge that equals its own.
struct Interval { start: u32, rest: u32 }

// Sorts the drawn keys by counting. `staging` has the number of lesser ones for each, and then how many
// have each such number.
fn draw_edges(least: Key, greatest: Key) {
  forget_addresses();
  let own = thread / HELPERS;
  let random = scrambled(tile_first + own) >> 16u;
  if thread % HELPERS == random % HELPERS {
    var key = keys[0];
    for (var i = 0u; i < ITEMS; i++) { // unroll
      key = select(key, keys[i], (random / HELPERS % ITEMS == i) & has_position(i));
    }
    let is_drawn = (own != 0u) & has_position(0u) & (BAD_SAMPLE != 3u);
    drawn[own / SHARE][own % SHARE] = select(least, rank_field(key), is_drawn);
    atomicStore(&staging[own], 0u);
    atomicStore(&staging[INTERVALS + own], 0u);
  }
  workgroupBarrier();
  let ranked = thread % INTERVALS;
  let key = drawn[ranked / SHARE][ranked % SHARE];
  var lesser = 0u;
  for (var i = 0u; i < SHARE; i++) { // unroll unless COSTLY
    lesser += u32(precedes(drawn[thread / INTERVALS][i], key));
  }
  atomicAdd(&staging[ranked], lesser);
  workgroupBarrier();
  var at = 0u;
  if thread < INTERVALS {
    lesser = atomicLoad(&staging[thread]);
    at = lesser + atomicAdd(&staging[INTERVALS + lesser], 1u);
    edges[at] = key;
  }
  if thread == 0u { edges[INTERVALS] = greatest; }
  workgroupBarrier();
  if thread < INTERVALS {
    let line = line_over(key, edges[at + 1u], (1u << INTERVAL_BIN_BITS) - EDGE_BINS);
    intervals[at] = Interval(line.start, (line.scale << 16u) | ((line.shift % 256u) << 8u) | lesser);
  }
  clear_bins();
  workgroupBarrier();
}

// A long bin is now most unlikely, and would cost only time.
fn bin_by_edges() {
  forget_addresses();
  if warp_takes_part() {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      let key = rank_field(keys[i] ^ Key(afresh(0u)));
      var at = 0u;
      for (var step = 0u; step < INTERVAL_BITS; step++) { // unroll unless COSTLY
        let next = at + ((INTERVALS / 2u) >> step);
        at = select(next, at, precedes(key, edges[next]));
      }
      let interval = intervals[at];
      let line = Line(u32(extractBits(i32(interval.rest), 8u, 8u)), interval.start, interval.rest >> 16u);
      let fraction = fraction_of(line, key);
      let edge_end = (at << INTERVAL_BIN_BITS) + EDGE_BINS;
      var bin = edge_end + part_of(line, fraction);
      var bits = fraction << (INTERVAL_BIN_BITS - 2u);
      if all(key == edges[at]) {
        let begin = (interval.rest % 256u) << INTERVAL_BIN_BITS;
        bin = begin + (((edge_end - begin) * position(i)) >> POSITION_BITS);
        bits = position(i) << POSITION_BITS;
      }
      _ = add_to_bin(i, bin, bits);
    }
  }
  workgroupBarrier();
}
