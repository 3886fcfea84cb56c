// One stable pass of a radix sort on digit `params.digit`. A tile's offsets in the output come from
// `status` by look-back (OneSweep), or from `spine`, the scanned counts in digit-major order.
// With `values_out` but no `values_in`, the values are the keys' indices.

#include "tile/rank.wgsl"
#include "tile/scatter.wgsl"
#if HAS_STATUS
#include "tile/digit_look_back.wgsl"
#endif

const SORTS_AGAIN = false;

fn keys_after_repair() { load_keys(); }

// Only the last tile's counts include padding, and no tile looks back at it.
fn counted(count: u32) {
#if HAS_STATUS
  publish(tile_first / TILE, count | AGGREGATE);
#endif
}

fn run(tile: u32) {
  tile_first = tile * TILE;
  tile_count = min(work.count - tile_first, TILE);
  choose_digit(params.digit);
  load_keys();
#if HAS_STATUS
  prepare_look_back();
  // Passes take turns with two sets of rows, and each clears the next one's.
  if thread < RADIX { status_store((params.next_rows + tile) * RADIX + thread, 0u); }
#endif

  let digit_run = rank_tile();
  prepare_scatter();

#if HAS_STATUS
  let offset = look_back(tile);
  publish(tile, (offset + digit_run.count) | INCLUSIVE);
#else
  let offset = spine_load(min(thread, RADIX - 1u) * work.groups + tile);
#endif
  scatter_tile(digit_run.start, offset);
}
