// Writes the total of each segment that ends in a tile. Heads cut the tile into pieces, which are
// numbered from 0. Their totals pass through workgroup memory, STAGED at a time, so that
// neighbouring threads write neighbours.
//
// Piece 0 may belong to a segment that started earlier. Unless a look-back brings the rest of that,
// the ports `totals` and `unfinished` get what kernels/segment_carries.wgsl needs to finish it.

#choose "tile/prefix"
#choose "tile/segments"
#include "tile/neighbours.wgsl"

const NO_SEGMENT = 0xffffffffu;

var<workgroup> last_piece: u32;

struct Piece {
  total: Value,
#if HAS_OUTPUT_KEYS
  end: u32, // The index of the head after it.
#endif
}

// A thread stages all of its pieces or none, so there is a margin at both ends. Gaps spare the banks.
var<workgroup> staged: array<Piece, (STAGED + 2u * ITEMS) * 33u / 32u>;

fn padded(slot: u32) -> u32 { return slot + slot / 32u; }
fn staged_piece(slot: u32) -> Piece { return staged[padded(slot + ITEMS)]; }

fn stage(slot: u32, total: Value, end: u32) {
#if HAS_OUTPUT_KEYS
  staged[padded(slot)] = Piece(total, end);
#else
  staged[padded(slot)] = Piece(total);
#endif
}

// The segment of piece 0, which may be -1. Other pieces usually count on from it.
var<private> first_segment: u32;
var<private> opens_segment: bool;  // The first element is a head that `heads` leaves out.
var<private> closes_segment: bool; // The last piece ends its segment.
var<private> ended_pieces: u32;
var<private> carry: Value; // What the first staged piece lacks.

fn write_total(segment: u32, slot: u32) {
#if HAS_OUTPUT
  var total = staged_piece(slot).total;
  if slot == 0u { total = combine(carry, total); }
  output_write(segment, value_pack(total));
#endif
}

fn scan_tile(tile: u32) -> Scanned {
  load_tile(tile);
  heads = find_heads(tile);
  return workgroup_scan(fold_neighbours());
}

// Folds the thread's elements again, now onto what comes before them in the tile. Each head ends a piece.
fn stage_pieces(tile: u32, own: Scanned, first_piece: u32) {
  // No count reaches 2^30. A compiler cannot know that, and so does not keep a flag for each head during the scan.
  heads += work.count >> 30u;
  var slot = own.before.heads + ITEMS - first_piece;
  if (heads != 0u) & (slot < STAGED + ITEMS) {
    var value = own.before.value;
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if starts_segment(i) {
        stage(slot, value, first_element(tile) + i);
        slot++;
        value = item_value(i);
      } else {
        value = combine(value, item_value(i));
      }
    }
  }
  slot = own.total.heads - first_piece;
  if (thread == 0u) & (slot < STAGED) { stage(slot + ITEMS, own.total.value, 0u); }
}

fn before_prefix(tile: u32, own: Scanned) { stage_pieces(tile, own, 0u); }

fn write_numbered_pieces(first_piece: u32) {
  for (var slot = thread; slot < min(ended_pieces - first_piece, STAGED); slot += THREADS) {
    let segment = first_segment + first_piece + slot;
    if segment < segments_with_output() { write_total(segment, slot); }
  }
}

fn run(tile: u32) {
  let placed = scan_tile_in_sequence(tile);
  number_pieces(tile, placed);
  let total = placed.own.total;
  ended_pieces = total.heads + u32(closes_segment);
  if thread == 0u {
    last_piece = total.heads;
#if HAS_TOTALS
    totals_write(tile, sum_pack(Sum(total.value, total.heads + u32(opens_segment))));
    let is_unfinished = !opens_segment & (ended_pieces != 0u) & (first_segment < segments_with_output());
    unfinished_store(tile, select(NO_SEGMENT, first_segment, is_unfinished));
#endif
  }
  var first_piece = 0u;
  carry = placed.tile.before.value;
  loop {
    let is_last_round = workgroupUniformLoad(&last_piece) < first_piece + STAGED;
    write_pieces(tile, first_piece);
    if is_last_round { break; }
    first_piece += STAGED;
    carry = identity();
    workgroupBarrier();
    stage_pieces(tile, placed.own, first_piece);
  }
}
