// Writes the kept elements in order, with their payloads, indices or run lengths. In a
// PARTITION the others follow them. A row's kept elements are neighbours in the output, so they
// are written straight from registers.

#choose "tile/prefix"
#choose "tile/flags"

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

fn store_rows(tile: u32) {
  var first_rejected = 0u;
#if PARTITION
  first_rejected = carries_load(params.total_at);
#endif
  for (var row = 0u; row < ROWS; row++) { // unroll
    let index = element_index(tile, row);
    let vote = next_vote(tile, row);
    let destination = select(first_rejected + index - vote.rank, vote.rank, is_kept(row) | !PARTITION);
    // Another kernel counted, and may have rounded a predicate's floats otherwise.
    if select(is_kept(row), max(index, destination) < work.count, PARTITION) { store(row, index, destination); }
    // A run's head ends the run before it.
    if LENGTHS & is_kept(row) & (vote.rank != 0u) { output_lengths_store(vote.rank - 1u, index - vote.previous); }
  }
}

#if LISTED
// Lengths cost as much in a row with few heads as in a full one. So a tile of long runs only lists
// its heads, after the last one before it. Each then gets a thread, which reads its key again.
var<workgroup> listed: array<u32, LISTED + 1u>;
var<workgroup> heads_in_tile: u32;

fn store_listed(tile: u32, before: Sum, count: u32) {
  for (var row = 0u; row < ROWS; row++) { // unroll
    let slot = next_vote(tile, row).rank;
    if is_kept(row) { listed[slot] = element_index(tile, row); }
  }
  if thread == 0u { listed[0] = last_kept(before); }
  workgroupBarrier();
  for (var first = thread; first < count; first += THREADS * BATCH) {
    var keys = array<Element, BATCH>();
    for (var i = 0u; i < BATCH; i++) { // unroll
      keys[i] = keys_read(listed[min(first + i * THREADS + 1u, count)]);
    }
    for (var i = 0u; i < BATCH; i++) { // unroll
      let slot = first + i * THREADS;
      let rank = kept_count(before) + slot;
#if HAS_OUTPUT
      if slot < count { output_write(rank, keys[i]); }
#endif
      if (slot < count) & (rank != 0u) { output_lengths_store(rank - 1u, listed[slot + 1u] - listed[slot]); }
    }
  }
}
#endif

fn before_prefix(tile: u32, own: Scanned) {}

fn run(tile: u32) {
  let placed = scan_tile_in_sequence(tile);
  load_payloads(tile);
  if (tile + 1u == work.groups) & (thread == 0u) {
    let total = kept_count(placed.tile.total);
    output_count_store(0u, total);
    output_offsets_store(total, work.count);
    if total != 0u { output_lengths_store(total - 1u, work.count - last_kept(placed.tile.total)); }
  }
#if LISTED
  if thread == 0u { heads_in_tile = kept_count(placed.own.total); }
  let heads = workgroupUniformLoad(&heads_in_tile);
  if heads <= LISTED {
    start_votes(tile, join(kept_sum(1u, 0u), placed.own.before));
    store_listed(tile, placed.tile.before, heads);
    return;
  }
#endif
  start_votes(tile, join(placed.tile.before, placed.own.before));
  store_rows(tile);
}
