// Finds a listed piece, and where its keys lie.

#include "sort/parts/sources.wgsl"
#include "sort/sample/strips.wgsl"
#include "value/highest_bit.wgsl"

var<workgroup> listed: Piece;

// A piece of the list whose length is in `state[counter]`. Past its end, or after a failure, the piece is
// empty.
fn find_piece(index: u32, counter: u32) -> Piece {
  if thread == 0u {
    var piece = read_piece(index);
    if (index >= state_load(counter)) | has_failed() { piece.count = 0u; }
    listed = piece;
  }
  for (var row = thread; row < TILE / 32u; row += THREADS) {
    atomicStore(&strip_heads[row / ITEMS][row % ITEMS], 1u);
    atomicStore(&staging[row * 32u], 0u - row * 32u);
  }
  return workgroupUniformLoad(&listed);
}

// A bit for each position where a strip or a row of 32 begins. There `staging` has the strip's shift.
// Padding reads whatever follows the last strip, or the first keys.
var<workgroup> strip_heads: array<array<atomic<u32>, ITEMS>, WARPS>;
const_assert TILE <= COUNTER_WORDS;

fn visit_strip(piece: Piece, strip: Strip) {
  let row = strip.begin / 32u;
  atomicOr(&strip_heads[row / ITEMS][row % ITEMS], 1u << (strip.begin % 32u));
  for (var at = strip.begin; at < strip.end; at = (at | 31u) + 1u) { atomicStore(&staging[at], strip.shift); }
}

// Makes the piece the tile, and sets its `sources`. `staging` is free after a barrier.
fn gather(piece: Piece) {
  choose_tile(piece.place, piece.count);
  walk_strips(piece);
  let warp = thread / 32u;
  let up_to_own = 0xffffffffu >> (~thread % 32u);
  let first_row = first_position / 32u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let head = (first_row + i) * 32u + highest_bit(atomicLoad(&strip_heads[warp][i]) & up_to_own);
    sources[i] = position(i) + atomicLoad(&staging[head]);
  }
}
