// Walks a piece's strips. The including file defines `visit_strip(piece, strip)`.

#include "sort/parts/staging.wgsl"
#include "sort/sample/ledger.wgsl"

// The piece's keys from `begin` to `end` lie in the last level's `tile`, at `shift` plus that number.
struct Strip { tile: u32, begin: u32, end: u32, shift: u32 }

fn strip_bounds(piece: Piece, tile: u32) -> vec2u {
  var bounds = vec2u();
  if tile < piece.end_tile {
    bounds = vec2u(ledger_load(strip_word(last_level(), piece.first_way, tile)),
                   ledger_load(strip_word(last_level(), piece.end_way, tile)));
  }
  return bounds;
}

// The whole workgroup calls this. It ends with a barrier.
fn walk_strips(piece: Piece) {
  var walked = 0u;
  var next = strip_bounds(piece, piece.first_tile + thread);
  for (var first = piece.first_tile; first < piece.end_tile; first += THREADS) {
    let tile = first + thread;
    let bounds = next;
    next = strip_bounds(piece, tile + THREADS);
    let scanned = workgroup_scan(bounds.y - bounds.x);
    let shift = bounds.x - (walked + scanned.before);
    let kept = clamp(bounds - shift, vec2u(piece.skip), vec2u(piece.skip + piece.count)) - piece.skip;
    if kept.x < kept.y { visit_strip(piece, Strip(tile, kept.x, kept.y, shift + piece.skip)); }
    walked += scanned.total;
    workgroupBarrier();
  }
}
