// Writes the kept elements in order, with their payloads, indices or run lengths. In a
// PARTITION the others follow them. A row's kept elements are neighbours in the output, so they
// are written straight from registers.

#include "subgroup/vote.wgsl"
#include "tile/flags.wgsl"
#include "tile/prefix.wgsl"

#if HOLDS_PAYLOAD
var<private> payloads: array<array<u32, PAYLOAD_WORDS>, ROWS>;
#endif

fn emit(row: u32, index: u32, destination: u32) {
#if HAS_OUTPUT
  output_write(destination, elements[row]);
#endif
  output_indices_store(destination, index);
  output_offsets_store(destination, index);
#if HOLDS_PAYLOAD
  output_payload_write(destination, payloads[row]);
#elif HAS_PAYLOAD
  for (var w = 0u; w < PAYLOAD_WORDS; w++) {
    output_payload_store_word(destination, w, payload_load_word(index, w));
  }
#endif
}

fn run(tile: u32) {
  let scanned = scan_tile_in_sequence(tile);
#if HOLDS_PAYLOAD
  for (var row = 0u; row < ROWS; row++) { // unroll
    payloads[row] = payload_read(source_index(tile, row));
  }
#endif
#if PARTITION
  let kept_total = carries_load(params.total_at);
#endif

  var before = scanned.before;
  for (var row = 0u; row < ROWS; row++) { // unroll
    let index = element_index(tile, row);
    let votes = tally(is_kept(row));
    let rank = kept_count(before) + votes.below;
#if PARTITION
    if index < work.count {
      emit(row, index, select(kept_total + index - rank, rank, is_kept(row)));
    }
#else
    if is_kept(row) { emit(row, index, rank); }
#endif
#if LENGTHS
    // A run's head ends the run before it.
    let previous = select(index - lane + votes.last_below, before.y, votes.below == 0u);
    if is_kept(row) & (rank != 0u) { output_lengths_store(rank - 1u, index - previous); }
    before = vec2u(before.x + votes.total,
                   select(index - lane + votes.last, before.y, votes.total == 0u));
#else
    before += votes.total;
#endif
  }

  if (tile + 1u == work.groups) & (thread == 0u) {
    output_count_store(0u, kept_count(scanned.total));
    output_offsets_store(kept_count(scanned.total), work.count);
#if LENGTHS
    if work.count != 0u {
      output_lengths_store(scanned.total.x - 1u, work.count - scanned.total.y);
    }
#endif
  }
}
