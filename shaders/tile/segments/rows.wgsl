// Segments are rows.
//
// Each file of this folder defines, for kernels/segment_totals.wgsl:
//
//     find_heads(tile)                   the thread's `heads`
//     number_pieces(tile, placed)        sets `first_segment`, `opens_segment` and `closes_segment`
//     segments_with_output()             their number
//     write_pieces(tile, first_piece)    writes the staged pieces that end a segment

#include "tile/heads/rows.wgsl"

fn find_heads(tile: u32) -> u32 {
  let first = first_element(tile);
  return extractBits(head_bits(first, ITEMS) & ~u32(thread == 0u), 0u, max(work.count, first) - first);
}

fn number_pieces(tile: u32, placed: Placed) {
  first_segment = tile * TILE / params.row_length;
  opens_segment = first_segment * params.row_length == tile * TILE;
  let row_end = (first_segment + placed.own.total.heads + 1u) * params.row_length;
  closes_segment = min(row_end, work.count) == tile_end(tile);
}

fn segments_with_output() -> u32 { return NO_SEGMENT; }
fn write_pieces(tile: u32, first_piece: u32) { write_numbered_pieces(first_piece); }
