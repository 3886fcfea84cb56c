// Segments lie between `offsets`. The workgroup searches for those near its tile, and marks their
// heads in workgroup memory. Later each such segment finds its piece by counting the marks before its
// end. Empty segments are left to kernels/segment_carries.wgsl.

const PROBES = 32u;
const SEARCH_STEPS = 5u; // They bring 2^30 offsets down to 32, which is few enough.

// For each step and each end of the tile, the last probe that was not past it.
var<workgroup> searched: array<atomic<u32>, 2u * (SEARCH_STEPS + 1u)>;
var<workgroup> marks: array<atomic<u32>, THREADS>;
var<workgroup> heads_before: array<u32, THREADS>;

// For the tile's first and last element: twice its segment, plus 1 if that starts or ends with it.
// Elements before the first offset have the segment -1, and those after the last `segment_count`.
var<workgroup> outer_segments: array<atomic<i32>, 2>;
var<private> has_gaps: bool; // Empty segments lie between the pieces.

// The offsets from `low` up to `high` include all that matter.
var<private> low: u32;
var<private> high: u32;

fn search_offsets(tile: u32) {
  let side = thread / PROBES;
  let element = select(tile * TILE, tile_end(tile) - 1u, side == 1u);
  var span = segment_count + 1u;
  var step = 0u;
  while span > THREADS * BATCH / 2u { // Both ends then take one turn of `mark_heads`.
    span = (span + PROBES - 1u) / PROBES;
    if side < 2u {
      let probe = min(atomicLoad(&searched[2u * step + side]) + thread % PROBES * span, segment_count);
      if offsets_load(probe) <= element { atomicMax(&searched[2u * step + 2u + side], probe); }
    }
    step++;
    workgroupBarrier();
  }
  low = atomicLoad(&searched[2u * step]);
  high = clamp(atomicLoad(&searched[2u * step + 1u]) + span, low, segment_count + 1u);
}

// Among very many empty segments it is quicker to search for each element's.
fn is_crowded() -> bool { return high - low > params.crowded_offsets; }
fn candidates(tile: u32) -> u32 { return select(high - low, tile_end(tile) - tile * TILE, is_crowded()); }

// Candidates rise, and every segment with elements in the tile is one of them, once.
fn candidate(tile: u32, i: u32) -> u32 {
  if !is_crowded() { return low + i; }
  let element = tile * TILE + i;
  var found = low;
  for (var step = 1u << firstLeadingBit(high - low); step != 0u; step /= 2u) {
    let probe = min(found + step, high - 1u);
    if offsets_load(probe) <= element { found = probe; }
  }
  return select(NO_SEGMENT, found, max(offsets_load(found), tile * TILE) == element);
}

fn offset_at(i: u32) -> u32 {
  return select(work.count, min(offsets_load(min(i, segment_count)), work.count), i <= segment_count);
}

fn mark(tile: u32, segment: u32, start: u32, end: u32) {
  let first = tile * TILE;
  let last = tile_end(tile) - 1u;
  if (start > first) & (start <= last) {
    atomicOr(&marks[(start - first) / ITEMS], 1u << ((start - first) % ITEMS));
  }
  if (start <= first) & (first < end) { atomicStore(&outer_segments[0], i32(2u * segment + u32(start == first))); }
  if (start <= last) & (last < end) { atomicStore(&outer_segments[1], i32(2u * segment + u32(end == last + 1u))); }
}

fn mark_heads(tile: u32) {
  if is_crowded() {
    for (var i = thread; i < candidates(tile); i += THREADS) {
      let segment = candidate(tile, i);
      if segment != NO_SEGMENT { mark(tile, segment, offset_at(segment), offset_at(segment + 1u)); }
    }
    return;
  }
  // A thread takes neighbours, so that fewer threads meet in one word.
  for (var first = low + thread * BATCH; first < high; first += THREADS * BATCH) {
    var offsets = array<u32, BATCH + 1u>();
    for (var i = 0u; i < BATCH; i++) { // unroll
      offsets[i] = offset_at(first + i);
    }
    offsets[BATCH] = offset_at(first + BATCH);
    for (var i = 0u; i < BATCH; i++) { // unroll
      mark(tile, first + i, offsets[i], offsets[i + 1u]);
    }
  }
}

fn find_heads(tile: u32) -> u32 {
  atomicStore(&marks[thread], 0u);
  if thread < 2u * (SEARCH_STEPS + 1u) { atomicStore(&searched[thread], 0u); }
  if thread < 2u { atomicStore(&outer_segments[thread], -2); }
  workgroupBarrier();
  search_offsets(tile);
  mark_heads(tile);
  workgroupBarrier();
  return atomicLoad(&marks[thread]);
}

fn number_pieces(tile: u32, placed: Placed) {
  let first = atomicLoad(&outer_segments[0]);
  let last = atomicLoad(&outer_segments[1]);
  first_segment = u32(first >> 1u);
  opens_segment = (first & 1) != 0;
  closes_segment = (last & 1) != 0;
  has_gaps = u32(last >> 1u) - first_segment != placed.own.total.heads;
  heads_before[thread] = placed.own.before.heads;
}

fn segments_with_output() -> u32 { return segment_count; }

// Each segment finds its own piece.
fn write_pieces_among_gaps(tile: u32, first_piece: u32) {
  // No candidate's piece is more than one above its own number.
  var is_past = false;
  for (var i = max(first_piece, 1u) - 1u + thread; !is_past & (i < candidates(tile)); i += THREADS) {
    let segment = min(candidate(tile, i), segment_count);
    let end = offset_at(segment + 1u);
    if (segment < segment_count) & (offset_at(segment) < end) & (end > tile * TILE) & (end <= tile_end(tile)) {
      let last = end - 1u - tile * TILE;
      let marks_so_far = atomicLoad(&marks[last / ITEMS]) << (31u - last % ITEMS);
      let piece = heads_before[last / ITEMS] + countOneBits(marks_so_far);
      is_past = piece >= first_piece + STAGED; // With a `break`, FXC takes the caller's loop to vary.
      if !is_past & (piece >= first_piece) { write_total(segment, piece - first_piece); }
    }
  }
}

fn write_pieces(tile: u32, first_piece: u32) {
  if has_gaps { write_pieces_among_gaps(tile, first_piece); } else { write_numbered_pieces(first_piece); }
}
