// Scans every element of a tile with no help from subgroups, and from left to right. Loads coalesce, and only each vector's
// total passes through workgroup memory. There a thread scans each RAKE neighbours, and then one
// scans each row's WARPS totals of those.

#include "tile/striped.wgsl"
#include "tile/vectors.wgsl"

const RAKE = 32u;
const_assert ROWS <= RAKE;

#if ONLY_TOTAL && SEGMENTED && !INPUT_IS_SUMS
// The total is that of the last segment, so the rest is left out and no heads are raked. That halves the memory,
// and keeps the order in which a scan of the tile rounds.
alias Raked = Value;
fn to_raked(sum: Sum) -> Raked { return sum.value; }
fn from_raked(value: Raked) -> Sum { return Sum(value, 0u); }
fn counts_for_total(first: u32) -> bool { return first + 1u >= past_last_head; }
fn with_heads(total: Sum) -> Sum { return Sum(total.value, u32(past_last_head != 0u)); }
#else
alias Raked = Sum;
fn to_raked(sum: Sum) -> Raked { return sum; }
fn from_raked(sum: Raked) -> Sum { return sum; }
fn counts_for_total(first: u32) -> bool { return true; }
fn with_heads(total: Sum) -> Sum { return total; }
#endif

// A gap after each thread's share keeps them on different banks. In the second, it takes the total.
// Nested arrays leave only one index of each access to be checked.
var<workgroup> vector_sums: array<array<array<Raked, RAKE + 1u>, WARPS>, ROWS>;
var<workgroup> rake_sums: array<array<Raked, WARPS + 1u>, ROWS>;

fn scan_tile(tile: u32) -> Scanned {
  load_vectors(tile);
  for (var row = 0u; row < ROWS; row++) { // unroll
    var sum = scan_vector(row);
    if !counts_for_total(vector_start(tile, row)) { sum = empty_sum(); }
    vector_sums[row][thread / RAKE][thread % RAKE] = to_raked(sum);
  }
  workgroupBarrier();
  if thread < ROWS * WARPS {
    var sum = empty_sum();
    for (var i = 0u; i < 32u; i++) { // unroll unless COSTLY
      let own = from_raked(vector_sums[thread / WARPS][thread % WARPS][i]);
      vector_sums[thread / WARPS][thread % WARPS][i] = to_raked(sum);
      sum = join(sum, own);
    }
    rake_sums[thread / WARPS][thread % WARPS] = to_raked(sum);
  }
  workgroupBarrier();
  if thread < ROWS {
    var sum = empty_sum();
    for (var i = 0u; i < WARPS; i++) { // unroll unless COSTLY
      let own = from_raked(rake_sums[thread][i]);
      rake_sums[thread][i] = to_raked(sum);
      sum = join(sum, own);
    }
    rake_sums[thread][WARPS] = to_raked(sum);
  }
  workgroupBarrier();
  var above = empty_sum();
  for (var row = 0u; row < ROWS; row++) { // unroll
    let in_rake = from_raked(vector_sums[row][thread / RAKE][thread % RAKE]);
    let in_row = from_raked(rake_sums[row][thread / RAKE]);
#if MONOTONE
    carry_into_vector(in_rake, row);
    carry_into_vector(in_row, row);
    if row != 0u { carry_into_vector(above, row); }
#else
    carry_into_vector(join(join(above, in_row), in_rake), row);
#endif
    above = join(above, from_raked(rake_sums[row][WARPS]));
  }
  return Scanned(empty_sum(), with_heads(above));
}
