// Without subgroups a row still has 32 elements, so that loads and stores coalesce. The thread of
// column r collects the ballot of its band's row r in workgroup memory, where all then look it up.

#include "value/highest_bit.wgsl"

fn row_width() -> u32 { return 32u; }
fn band() -> u32 { return thread / 32u; }
fn column() -> u32 { return thread % 32u; }

#if HAS_KEYS
fn element_before(row: u32, i: u32) -> Element { return keys_read(max(i, 1u) - 1u); }
#endif

struct RowVotes { ballot: u32, before: Sum }

var<workgroup> columns: array<array<u32, 32>, WARPS>;
var<workgroup> row_votes: array<array<RowVotes, ROWS>, WARPS>;
var<private> own_ballot: u32;

fn count_votes(tile: u32) -> Scanned {
  columns[band()][column()] = kept;
  workgroupBarrier();
  own_ballot = 0u;
  for (var i = 0u; i < 32u; i++) { // unroll
    if (columns[band()][i] & (1u << column())) != 0u { own_ballot |= 1u << i; }
  }
  let last = element_index(tile, column()) - column() + firstLeadingBit(own_ballot);
  return workgroup_scan(kept_sum(countOneBits(own_ballot), select(last, 0u, own_ballot == 0u)));
}

fn start_votes(tile: u32, before: Sum) {
  if column() < ROWS { row_votes[band()][column()] = RowVotes(own_ballot, before); }
  workgroupBarrier();
}

fn next_vote(tile: u32, row: u32) -> Vote {
  let votes = row_votes[band()][row];
  let below = votes.ballot & ((1u << column()) - 1u);
  let previous = element_index(tile, row) - column() + highest_bit(below);
  return Vote(kept_count(votes.before) + countOneBits(below), select(previous, last_kept(votes.before), below == 0u));
}
