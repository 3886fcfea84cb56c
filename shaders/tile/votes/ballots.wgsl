// A row is as wide as a subgroup, which votes by ballot.
//
// Each file of this folder defines, for tile/flags/rows.wgsl:
//
//     row_width(), band(), column()    a band of threads holds ROWS rows, and each thread a column
//     element_before(row, i)           the element before `elements[row]`, for the rows in order
//     count_votes(tile)                scans `kept`
//     start_votes(tile, before)        given what is kept before the thread's share of that scan
//     next_vote(tile, row)             the row's Vote, for the rows in order

#include "subgroup/vote.wgsl"

fn row_width() -> u32 { return lanes; }
fn band() -> u32 { return subgroup; }
fn column() -> u32 { return lane; }

#if HAS_KEYS
var<private> rotated: Element; // The row before, by one lane. Lane 0 has the last lane's.

fn element_before(row: u32, i: u32) -> Element {
  var above = rotated;
  if row == 0u { above = keys_read(max(i, 1u) - 1u); }
  for (var w = 0u; w < KEYS_WORDS; w++) { // unroll
    rotated[w] = lane_read(elements[row][w], (lane + lanes - 1u) & (lanes - 1u));
    above[w] = select(rotated[w], above[w], lane == 0u);
  }
  return above;
}
#endif

fn count_votes(tile: u32) -> Scanned {
  let last = select(element_index(tile, firstLeadingBit(kept)), 0u, kept == 0u);
  return scan_subgroup_totals(subgroup_scan(kept_sum(countOneBits(kept), last)).total);
}

var<private> before_row: Vote;

fn start_votes(tile: u32, before: Sum) { before_row = Vote(kept_count(before), last_kept(before)); }

fn next_vote(tile: u32, row: u32) -> Vote {
  let votes = tally(is_kept(row));
  let first = element_index(tile, row) - lane;
  let before = before_row;
  before_row = Vote(before.rank + votes.total, select(first + votes.last, before.previous, votes.total == 0u));
  return Vote(before.rank + votes.below, select(first + votes.last_below, before.previous, votes.below == 0u));
}
