// A tile is a part of the merge of two sorted runs. sort/network/cuts.wgsl has found the part of
// each run that it takes.

#include "sort/network/state.wgsl"

const MERGES = true;

var<private> cut: array<u32, 5>;

fn left_first() -> u32 { return cut[0]; }
fn left_count() -> u32 { return cut[1]; }
fn right_first() -> u32 { return cut[2]; }
fn tile_first() -> u32 { return cut[3]; }
fn tile_count() -> u32 { return cut[4]; }

fn find_tile(group: u32) -> u32 {
  cut = cuts_read(group);
  own_source = left_first();
  filled = TILE;
  return as_uniform(select(TILE_BITS, NO_KEYS, tile_count() == 0u));
}

fn source_of(at: u32) -> u32 {
  let index = at + select(right_first() - left_count(), left_first(), at < left_count());
  return select(PADDING, index, at < tile_count());
}

// The left part rises to the padding, and the right part falls from it.
fn first_slot(item: u32) -> u32 {
  let at = position(item);
  return slot(select(TILE - 1u + left_count() - at, at, at < left_count()));
}

fn destination(item: u32) -> u32 { return tile_first() + position(item); }
