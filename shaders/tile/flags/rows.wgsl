// Loads a tile of `work.count` elements and decides which to keep. A band of threads holds ROWS
// rows of neighbours.
//
// A Sum counts kept elements. With LENGTHS it also has the index of the last one.

#choose "tile/keep"
#choose "tile/votes"
#include "workgroup/scan.wgsl"

const TILE = THREADS * ROWS;

var<private> kept: u32; // A bit for each row.
const_assert ROWS <= 32u;

fn element_index(tile: u32, row: u32) -> u32 {
  return (tile * TILE + band() * ROWS * row_width() + column()) + row * row_width();
}

// Rows past the end repeat the last element, so that loads need no branch.
fn source_index(tile: u32, row: u32) -> u32 {
  return min(element_index(tile, row), max(work.count, 1u) - 1u);
}

fn is_kept(row: u32) -> bool { return (kept & (1u << row)) != 0u; }

struct Vote {
  rank: u32,     // How many elements are kept before this one,
  previous: u32, // and the index of the last of those.
}

#if LENGTHS
fn kept_sum(count: u32, last: u32) -> Sum { return vec2u(count, last); }
fn kept_count(sum: Sum) -> u32 { return sum.x; }
fn last_kept(sum: Sum) -> u32 { return sum.y; }
#else
fn kept_sum(count: u32, last: u32) -> Sum { return count; }
fn kept_count(sum: Sum) -> u32 { return sum; }
fn last_kept(sum: Sum) -> u32 { return 0u; }
#endif

#if HAS_KEYS
alias Element = array<u32, KEYS_WORDS>;

var<private> elements: array<Element, ROWS>;

fn load_elements(tile: u32) {
  if (tile + 1u) * TILE <= work.count {
    for (var row = 0u; row < ROWS; row++) { // unroll
      elements[row] = keys_read(element_index(tile, row));
    }
  } else {
    for (var row = 0u; row < ROWS; row++) { // unroll
      elements[row] = keys_read(source_index(tile, row));
    }
  }
}
#else
fn load_elements(tile: u32) {}
#endif

fn scan_tile(tile: u32) -> Scanned {
  load_elements(tile);
  kept = 0u;
  for (var row = 0u; row < ROWS; row++) { // unroll
    if passes(row, source_index(tile, row)) { kept |= 1u << row; }
  }
  let first = element_index(tile, 0u);
  kept = extractBits(kept, 0u, (max(work.count, first) - first + row_width() - 1u) / row_width());
  return count_votes(tile);
}
