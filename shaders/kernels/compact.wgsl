// Writes the kept elements in order, with their payloads, indices or run lengths. In a
// PARTITION the others follow them. A row's kept elements are neighbours in the output, so they
// are written straight from registers.

#choose "tile/prefix"
#include "subgroup/vote.wgsl"
#include "tile/flags.wgsl"

#if HOLDS_PAYLOAD
var<private> payloads: array<array<u32, PAYLOAD_WORDS>, ROWS>;

fn load_payloads(tile: u32) {
  for (var row = 0u; row < ROWS; row++) { // unroll
    payloads[row] = payload_read(source_index(tile, row));
  }
}

fn store_payload(row: u32, index: u32, destination: u32) {
  output_payload_write(destination, payloads[row]);
}
#else
fn load_payloads(tile: u32) {}

fn store_payload(row: u32, index: u32, destination: u32) {
#if HAS_PAYLOAD
  for (var w = 0u; w < PAYLOAD_WORDS; w++) {
    output_payload_store_word(destination, w, payload_load_word(index, w));
  }
#endif
}
#endif

fn store(row: u32, index: u32, destination: u32) {
#if HAS_OUTPUT
  output_write(destination, elements[row]);
#endif
  output_indices_store(destination, index);
  output_offsets_store(destination, index);
  store_payload(row, index, destination);
}

fn run(tile: u32) {
  let scanned = scan_tile_in_sequence(tile);
  load_payloads(tile);
  var first_rejected = 0u;
#if PARTITION
  first_rejected = carries_load(params.total_at);
#endif

  var kept_before = kept_count(scanned.before);
  var last_before = last_kept(scanned.before);
  for (var row = 0u; row < ROWS; row++) { // unroll
    let index = element_index(tile, row);
    let votes = tally(is_kept(row));
    let rank = kept_before + votes.below;
    if select(is_kept(row), index < work.count, PARTITION) {
      store(row, index, select(first_rejected + index - rank, rank, is_kept(row) | !PARTITION));
    }
    if LENGTHS {
      // A run's head ends the run before it.
      let previous = select(index - lane + votes.last_below, last_before, votes.below == 0u);
      if is_kept(row) & (rank != 0u) { output_lengths_store(rank - 1u, index - previous); }
      last_before = select(index - lane + votes.last, last_before, votes.total == 0u);
    }
    kept_before += votes.total;
  }

  if (tile + 1u == work.groups) & (thread == 0u) {
    let total = kept_count(scanned.total);
    output_count_store(0u, total);
    output_offsets_store(total, work.count);
    if total != 0u { output_lengths_store(total - 1u, work.count - last_kept(scanned.total)); }
  }
}
