// A tile is a batch that sort/network/list.wgsl has made.

#include "sort/network/state.wgsl"

const MERGES = false;

var<private> first_piece: u32;
var<private> last_piece: u32;
var<private> piece_bits: u32;

fn find_tile(group: u32) -> u32 {
  let batch = batches_read(group);
  first_piece = batch[0];
  last_piece = batch[1];
  piece_bits = batch[2];
  let last = pieces_read(last_piece);
  own_source = last[0];
  filled = ((last_piece - first_piece) << piece_bits) + last[1];
  return as_uniform(piece_bits);
}

fn source_of(at: u32) -> u32 {
  let piece = pieces_read(min(first_piece + (at >> piece_bits), last_piece));
  let column = at & ((1u << piece_bits) - 1u);
  return select(PADDING, piece[0] + column, (column < piece[1]) & (at < filled));
}

fn first_slot(item: u32) -> u32 { return slot_of_item(item); }
fn destination(item: u32) -> u32 { return sources[item]; }
