// Loads and scans one tile of `work.count` elements, in registers.
//
// A thread holds ROWS vectors of VECTOR neighbouring elements. A subgroup's vectors interleave, so
// that its loads coalesce, and its rows follow one another. Without subgroups, all of a thread's
// elements are neighbours.

#include "workgroup/scan.wgsl"
#include "tile/source.wgsl"

const TILE = THREADS * ROWS * VECTOR;

var<private> items: array<array<Sum, VECTOR>, ROWS>;

fn vector_start(tile: u32, row: u32) -> u32 {
  return tile * TILE + ((subgroup * ROWS + row) * lanes + lane) * VECTOR;
}

fn is_full(tile: u32) -> bool { return (tile + 1u) * TILE <= work.count; }

fn load_tile(tile: u32) {
  if is_full(tile) {
    for (var row = 0u; row < ROWS; row++) { // unroll
      let first = vector_start(tile, row);
      let words = input_read_vector(first);
      for (var i = 0u; i < VECTOR; i++) { // unroll
        items[row][i] = element(words[i], first + i);
      }
    }
  } else {
    // Loads past the end repeat the last element, so that they need no branch.
    var words = array<array<array<u32, INPUT_WORDS>, VECTOR>, ROWS>();
    for (var row = 0u; row < ROWS; row++) { // unroll
      for (var i = 0u; i < VECTOR; i++) { // unroll
        words[row][i] = input_read(min(vector_start(tile, row) + i, max(work.count, 1u) - 1u));
      }
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      let first = vector_start(tile, row);
      for (var i = 0u; i < VECTOR; i++) { // unroll
        items[row][i] = empty_sum();
        if first + i < work.count { items[row][i] = element(words[row][i], first + i); }
      }
    }
  }
}

// Leaves in `items` the scan of the subgroup's part, EXCLUSIVE or not. Returns what comes before
// that part in the tile, and the tile's total.
fn scan_tile(tile: u32) -> Scanned {
  load_tile(tile);
  var rows_above = empty_sum();
  for (var row = 0u; row < ROWS; row++) { // unroll
    var sums = items[row];
    for (var i = 0u; i < VECTOR; i++) { // unroll
      if i != 0u { sums[i] = join(sums[max(i, 1u) - 1u], sums[i]); }
    }
    let scanned = subgroup_scan(sums[VECTOR - 1u]);
    let before = join(rows_above, scanned.before);
    var previous = before;
    for (var i = 0u; i < VECTOR; i++) { // unroll
      let inclusive = join(before, sums[i]);
      if EXCLUSIVE { items[row][i] = previous; } else { items[row][i] = inclusive; }
      previous = inclusive;
    }
    rows_above = join(rows_above, scanned.total);
  }
  return scan_subgroup_totals(rows_above);
}
