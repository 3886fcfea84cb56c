// As rows.wgsl, for elements of 8 or 16 bits. A thread holds its ROWS elements as an even number of VECTORS,
// so that they load by whole words.

#choose "tile/keep"
#include "workgroup/scan.wgsl"

const TILE = THREADS * ROWS;
const BITS = 32u / TO_A_WORD;

// Only the words stay in registers while the tile is scanned.
var<private> words: array<u32, ROWS / TO_A_WORD>;
var<private> elements: array<array<u32, 1>, ROWS>;
var<private> kept: u32; // A bit for each element.
var<private> ranks: array<u32, VECTORS>; // How many the tile keeps before each vector.

fn vector_start(tile: u32, v: u32) -> u32 { return tile * TILE + (v * THREADS + thread) * VECTOR; }

fn kept_among(first: u32, count: u32) -> u32 { return countOneBits(extractBits(kept, first, count)); }

// Elements past the end repeat the last one, so that loads need no branch.
fn source_index(tile: u32, row: u32) -> u32 {
  return min(vector_start(tile, row / VECTOR) + row % VECTOR, max(work.count, 1u) - 1u);
}

fn hold(row: u32, element: array<u32, 1>) { words[row / TO_A_WORD] |= element[0] << (row % TO_A_WORD * BITS); }

fn load_elements(tile: u32) {
  words = array<u32, ROWS / TO_A_WORD>();
  if (tile + 1u) * TILE <= work.count {
    for (var v = 0u; v < VECTORS; v++) { // unroll
      let vector = keys_read_vector(vector_start(tile, v));
      for (var k = 0u; k < VECTOR; k++) { // unroll
        hold(v * VECTOR + k, vector[k]);
      }
    }
  } else {
    for (var row = 0u; row < ROWS; row++) { // unroll
      hold(row, keys_read(source_index(tile, row)));
    }
  }
  for (var row = 0u; row < ROWS; row++) { // unroll
    elements[row][0] = extractBits(words[row / TO_A_WORD], row % TO_A_WORD * BITS, BITS);
  }
}

fn scan_tile(tile: u32) -> Scanned {
  load_elements(tile);
  kept = 0u;
  for (var v = 0u; v < VECTORS; v++) { // unroll
    var votes = 0u;
    for (var k = 0u; k < VECTOR; k++) { // unroll
      if passes(v * VECTOR + k, source_index(tile, v * VECTOR + k)) { votes |= 1u << k; }
    }
    let first = vector_start(tile, v);
    kept |= extractBits(votes, 0u, max(work.count, first) - first) << (v * VECTOR);
  }
  // Two vectors' counts share a scan, in the halves of a word.
  var total = 0u;
  for (var pair = 0u; pair < VECTOR_PAIRS; pair++) { // unroll
    let v = 2u * pair;
    if pair != 0u { workgroupBarrier(); }
    let scanned = workgroup_scan(kept_among(v * VECTOR, VECTOR) | (kept_among((v + 1u) * VECTOR, VECTOR) << 16u));
    ranks[v] = total + (scanned.before & 0xffffu);
    total += scanned.total & 0xffffu;
    ranks[v + 1u] = total + (scanned.before >> 16u);
    total += scanned.total >> 16u;
  }
  return Scanned(ranks[0], total);
}
