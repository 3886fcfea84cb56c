// Scans every element of a tile with no help from subgroups, and from left to right. Loads coalesce, and only each vector's
// total passes through workgroup memory. There a thread scans each RAKE neighbours, and then one
// scans each row's WARPS totals of those.

#include "tile/striped.wgsl"
#include "tile/vectors.wgsl"

const RAKE = 32u;
const_assert ROWS <= RAKE;

// A gap after each thread's share keeps them on different banks. In the second, it takes the total.
// Nested arrays leave only one index of each access to be checked.
var<workgroup> vector_sums: array<array<array<Sum, RAKE + 1u>, WARPS>, ROWS>;
var<workgroup> rake_sums: array<array<Sum, WARPS + 1u>, ROWS>;

fn scan_tile(tile: u32) -> Scanned {
  load_vectors(tile);
  for (var row = 0u; row < ROWS; row++) { // unroll
    vector_sums[row][thread / RAKE][thread % RAKE] = scan_vector(row);
  }
  workgroupBarrier();
  if thread < ROWS * WARPS {
    var sum = empty_sum();
    for (var i = 0u; i < 32u; i++) { // unroll if cheap
      let own = vector_sums[thread / WARPS][thread % WARPS][i];
      vector_sums[thread / WARPS][thread % WARPS][i] = sum;
      sum = join(sum, own);
    }
    rake_sums[thread / WARPS][thread % WARPS] = sum;
  }
  workgroupBarrier();
  if thread < ROWS {
    var sum = empty_sum();
    for (var i = 0u; i < WARPS; i++) { // unroll if cheap
      let own = rake_sums[thread][i];
      rake_sums[thread][i] = sum;
      sum = join(sum, own);
    }
    rake_sums[thread][WARPS] = sum;
  }
  workgroupBarrier();
  var above = empty_sum();
  for (var row = 0u; row < ROWS; row++) { // unroll
    let in_rake = vector_sums[row][thread / RAKE][thread % RAKE];
    let in_row = rake_sums[row][thread / RAKE];
#if MONOTONE
    carry_into_vector(in_rake, row);
    carry_into_vector(in_row, row);
    if row != 0u { carry_into_vector(above, row); }
#else
    carry_into_vector(join(join(above, in_row), in_rake), row);
#endif
    above = join(above, rake_sums[row][WARPS]);
  }
  return Scanned(empty_sum(), above);
}
