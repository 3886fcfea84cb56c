// Loads a tile of `work.count` elements and decides which to keep: by the port `flags`, by the
// user's `predicate`, or as the heads of RUNS of keys. A subgroup holds ROWS rows of neighbours.
//
// A Sum counts kept elements. With LENGTHS it also has the index of the last one.

#include "workgroup/scan.wgsl"
#if RUNS
#include "tile/heads.wgsl"
#endif

const TILE = THREADS * ROWS;

var<private> kept: u32; // A bit for each row.
const_assert ROWS <= 32u;
#if HAS_KEYS
var<private> elements: array<array<u32, KEYS_WORDS>, ROWS>;
#endif

fn element_index(tile: u32, row: u32) -> u32 {
  return (tile * TILE + subgroup * ROWS * lanes + lane) + row * lanes;
}

// Rows past the end repeat the last element, so that loads need no branch.
fn source_index(tile: u32, row: u32) -> u32 {
  return min(element_index(tile, row), max(work.count, 1u) - 1u);
}

fn is_kept(row: u32) -> bool { return (kept & (1u << row)) != 0u; }

#if RUNS
var<private> rotated: Key; // Of the row before.

// Returns the key of the lane below, and to lane 0 the last lane's.
fn rotate(key: Key) -> Key {
  var words = key_pack(key);
#if SUBGROUPS
  for (var w = 0u; w < KEYS_WORDS; w++) { // unroll
    words[w] = lane_read(words[w], (lane + lanes - 1u) & (lanes - 1u));
  }
#endif
  return key_unpack(words);
}
#endif

// Takes the rows in order.
fn passes(row: u32, i: u32) -> bool {
#if RUNS
  let key = key_unpack(elements[row]);
  var above = rotated;
  if row == 0u { above = key_before(i); }
  rotated = rotate(key);
  return starts_run(key, select(rotated, above, lane == 0u), select(1u, i, row == 0u));
#elif HAS_FLAGS
  return flags_load(i) != 0u;
#else
  return predicate(stored_unpack(elements[row]), i);
#endif
}

#if LENGTHS
fn kept_count(sum: Sum) -> u32 { return sum.x; }
#else
fn kept_count(sum: Sum) -> u32 { return sum; }
#endif

// Returns what is kept before the subgroup's rows in the tile, and in the whole tile.
fn scan_tile(tile: u32) -> Scanned {
#if HAS_KEYS
  if (tile + 1u) * TILE <= work.count {
    for (var row = 0u; row < ROWS; row++) { // unroll
      elements[row] = keys_read(element_index(tile, row));
    }
  } else {
    for (var row = 0u; row < ROWS; row++) { // unroll
      elements[row] = keys_read(source_index(tile, row));
    }
  }
#endif
  kept = 0u;
  for (var row = 0u; row < ROWS; row++) { // unroll
    if passes(row, source_index(tile, row)) { kept |= 1u << row; }
  }
  let first = element_index(tile, 0u);
  kept = extractBits(kept, 0u, (max(work.count, first) - first + lanes - 1u) / lanes);
  let last = select(first + firstLeadingBit(kept) * lanes, 0u, kept == 0u);
  let count = countOneBits(kept);
#if LENGTHS
  return scan_subgroup_totals(subgroup_scan(vec2u(count, last)).total);
#else
  return scan_subgroup_totals(subgroup_scan(count).total);
#endif
}
