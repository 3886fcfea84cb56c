// Segments are runs of equal `keys`, numbered by the heads before them. Without a look-back,
// `runs_before` has those of all earlier tiles.

#include "tile/run_starts.wgsl"

var<private> tile_heads: u32;

fn find_heads(tile: u32) -> u32 { return find_run_starts(tile); }

fn number_pieces(tile: u32, placed: Placed) {
  first_segment = placed.tile.before.heads - 1u;
#if HAS_RUNS_BEFORE
  first_segment += runs_before_load(tile);
#endif
  closes_segment = tile + 1u == work.groups;
  tile_heads = placed.own.total.heads;
  if closes_segment & (thread == 0u) { output_count_store(0u, first_segment + 1u + tile_heads); }
}

fn segments_with_output() -> u32 { return params.output_room; }

#if HAS_OUTPUT_KEYS
// The keys are read again, mostly from a cache.
fn write_keys(first_piece: u32) {
  let count = min(tile_heads - first_piece, STAGED);
  for (var slot = thread; slot < count; slot += THREADS * BATCH) {
    var keys = array<array<u32, KEYS_WORDS>, BATCH>();
    for (var i = 0u; i < BATCH; i++) { // unroll
      keys[i] = keys_read(staged_piece(min(slot + i * THREADS, count - 1u)).end);
    }
    for (var i = 0u; i < BATCH; i++) { // unroll
      if slot + i * THREADS < count { output_keys_write(first_segment + 1u + first_piece + slot + i * THREADS, keys[i]); }
    }
  }
}
#else
fn write_keys(first_piece: u32) {}
#endif

fn write_pieces(tile: u32, first_piece: u32) {
  write_keys(first_piece);
  write_numbered_pieces(first_piece);
}
