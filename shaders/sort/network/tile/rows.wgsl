// A tile is as many rows as fit when each is padded to 2^params.levels keys. It IS_DENSE if they
// need no padding.
//
// Each file of this folder defines MERGES and:
//
//     find_tile(group)       returns the levels to sort, in uniform flow, or NO_KEYS
//     source_of(position)    an index of `keys_in`, or PADDING
//     first_slot(item)       where the token of one of the thread's positions enters the network
//     destination(item)      where the key goes that ends at that place

#include "sort/network/state.wgsl"

const MERGES = false;

var<private> tile_first: u32;

fn find_tile(group: u32) -> u32 {
  let tile_keys = (TILE >> params.levels) * params.row_length;
  tile_first = group * tile_keys;
  own_source = min(tile_first + tile_keys, work.count) - 1u;
  filled = TILE;
  return params.levels;
}

fn source_of(at: u32) -> u32 {
  if IS_DENSE { return select(PADDING, tile_first + at, tile_first + at <= own_source); }
  let column = at & ((1u << params.levels) - 1u);
  let index = tile_first + (at >> params.levels) * params.row_length + column;
  return select(PADDING, index, (column < params.row_length) & (index <= own_source));
}

fn first_slot(item: u32) -> u32 { return slot_of_item(item); }
fn destination(item: u32) -> u32 { return sources[item]; }
