// Ends a radix selection. Fills a row of the output, in the keys' order, with the keys below the
// bracket and as many from within it as there is room for.

#include "top_k/parts/bracket.wgsl"

fn quota(bracket: Bracket) -> u32 { return min(bracket.within, params.room - bracket.better); }

// Where a key goes, after so many that are below the bracket and so many within it.
fn slot_after(counts: vec2u, bracket: Bracket) -> u32 { return counts.x + min(counts.y, quota(bracket)); }

// Sorted or equal keys leave all the taking to a few tiles, which must not go key by key.
fn take_tile(row: Row, tile: u32, slot: u32) {
  for (var first = thread; first < TILE; first += ROWS * THREADS) {
    var keys = array<Key, ROWS>();
    for (var i = 0u; i < ROWS; i++) { // unroll
      keys[i] = key_at(row, tile + first + i * THREADS);
    }
    for (var i = 0u; i < ROWS; i++) { // unroll
      let at = first + i * THREADS;
      put(row.index * params.room + slot + at, keys[i], tile + at);
    }
  }
}

// For BATCH neighbouring keys, a bit for each that is below the bracket, and from bit 16 on for each
// that is not above it. The loads coalesce, and the bits then change threads through `counters`.
fn mark_keys(row: Row, tile: u32, bracket: Bracket) -> u32 {
  let scores = load_batch(row, tile + thread * VECTOR, THREADS * VECTOR);
  var loaded = 0u;
  for (var i = 0u; i < BATCH; i++) { // unroll
    if precedes(scores[i], bracket.low) { loaded |= 1u << i; }
    if !precedes(bracket.high, scores[i]) { loaded |= 0x10000u << i; }
  }
  atomicStore(&counters[thread], loaded);
  workgroupBarrier();
  var marks = 0u;
  for (var r = 0u; r < ROWS; r++) { // unroll
    let vector = thread * ROWS + r;
    let bits = atomicLoad(&counters[vector % THREADS]) >> (vector / THREADS * VECTOR);
    marks |= (bits & (((1u << VECTOR) - 1u) * 0x10001u)) << (r * VECTOR);
  }
  return marks;
}

// `earlier` counts the keys before `begin` that are below the bracket, and within it.
fn take_keys(row: Row, begin: u32, end: u32, bracket: Bracket, earlier: vec2u) {
  var counts = earlier;
  for (var tile = begin; tile < end; tile += TILE) {
    thread += tile >> 31u; // Zero, but it keeps addresses inside the loop. Outside they would spill.
    let first = tile + thread * BATCH;
    let marks = mark_keys(row, tile, bracket);
    let better = marks & 0xffffu;
    var wanted = marks >> 16u;
    let scanned = workgroup_scan(countOneBits(better) | (countOneBits(wanted ^ better) << 16u));
    let first_slot = slot_after(counts, bracket);
    var before = counts + vec2u(scanned.before & 0xffffu, scanned.before >> 16u);
    counts += vec2u(scanned.total & 0xffffu, scanned.total >> 16u);

    if before.y >= quota(bracket) { wanted = better; }
    if slot_after(counts, bracket) - first_slot == TILE {
      take_tile(row, tile, first_slot);
      wanted = 0u;
    }
    for (; wanted != 0u; wanted &= wanted - 1u) {
      let i = firstTrailingBit(wanted);
      let is_better = ((better >> i) & 1u) != 0u;
      if is_better | (before.y < quota(bracket)) {
        put(row.index * params.room + slot_after(before, bracket), key_at(row, first + i), first + i);
      }
      before += vec2u(u32(is_better), u32(!is_better));
    }
  }
}

// Writes only the n-th key, whose equals are all that is within the bracket. `earlier` of those lie
// before `begin`.
fn find_nth(row: Row, begin: u32, end: u32, bracket: Bracket, earlier: u32) {
  var to_pass = first_rank(row) - bracket.better - earlier;
  for (var tile = begin; tile < end; tile += TILE) {
    let marks = mark_keys(row, tile, bracket);
    var within = (marks >> 16u) & ~marks;
    let scanned = workgroup_scan(countOneBits(within));
    if to_pass - scanned.before < countOneBits(within) {
      for (var i = scanned.before; i < to_pass; i++) { within &= within - 1u; }
      let place = tile + thread * BATCH + firstTrailingBit(within);
      put(row.index, key_at(row, place), place);
    }
    to_pass -= scanned.total;
  }
}

// Workgroup `part` of `parts` pads its share of the room that is left.
fn pad_output(row: Row, bracket: Bracket, part: u32, parts: u32) {
  let taken = bracket.better + quota(bracket);
  for (var i = taken + part * THREADS + thread; i < params.room; i += parts * THREADS) {
    put(row.index * params.room + i, worst_key(), 0xffffffffu);
  }
}
