// OneSweep's look-back (Adinets and Merrill, 2022), with a bounded wait and a recount as fallback.
// It follows the protocol of tile/prefix/look_back.wgsl for RADIX sums at once, a thread for each. A
// count has 30 bits, so it shares one word with its flag, and integer sums need no fixed order.
//
// The atomic port `status` has rows of RADIX words. From `params.rows` on, each tile has a zeroed
// one. The digits' offsets in the output serve as the INCLUSIVE row before a segment's first tile.

#choose "sort/schedule"
#include "sort/parts/scatter.wgsl"
#include "sort/parts/span.wgsl"
#include "tile/silence.wgsl"

const AGGREGATE = 0x40000000u;
const INCLUSIVE = 0x80000000u;

// Thread d's words: in a tile's row, and in this pass's row of the segment's offsets.
fn status_index(tile: u32) -> u32 { return (params.rows + tile) * RADIX + thread; }

fn offset_index(span: Span) -> u32 {
  return (span.begin / TILE * params.passes + pass_digit()) * RADIX + thread;
}

// Nobody looks back at a segment's last tile, whose row may be the next segment's first.
fn publish(span: Span, word: u32) {
  if (thread < RADIX) & !silenced(span.tile) & !ends_segment(span) {
    status_store(status_index(span.tile), word);
  }
}

// The nearest tile that some thread has given up waiting for, plus one; or zero.
var<workgroup> silent_vote: atomic<u32>;
var<workgroup> silent_tile: u32;

// How far this thread has looked back.
struct LookBack {
  sum: u32,     // Of the tiles after `nearest`.
  nearest: i32, // The next tile to read.
  is_done: bool,
}
var<private> progress: LookBack;
var<private> window: array<u32, WINDOW>; // The words of `nearest` and the tiles before it.

fn read_window(span: Span) {
  let offset = offset_index(span);
  for (var i = 0u; i < WINDOW; i++) { // unroll
    let is_before_segment = i32(i) > progress.nearest - i32(span.begin / TILE);
    window[i] = status_load(select(status_index(u32(progress.nearest)) - i * RADIX, offset, is_before_segment));
  }
}

// Adds the aggregates up to the first word that is none, and that word: it is zero, or INCLUSIVE.
// Starting from the word that was read last keeps a compiler from waiting between the reads.
fn add_window() {
  var sum = 0u;
  var aggregates = WINDOW;
  for (var turn = 0u; turn < WINDOW; turn++) { // unroll
    let i = WINDOW - 1u - turn;
    let is_aggregate = i32(window[i]) > 0;
    sum = select(0u, sum, is_aggregate) + window[i];
    aggregates = select(i, aggregates, is_aggregate);
  }
  sum -= aggregates * AGGREGATE;
  progress = LookBack(progress.sum + sum % INCLUSIVE, progress.nearest - i32(aggregates), sum >= INCLUSIVE);
}

// Passes take turns with two sets of rows, and each clears the next one's.
fn prepare_prefix(span: Span) {
  if thread < RADIX { status_store((params.next_rows + span.tile) * RADIX + thread, 0u); }
  if thread == 0u { atomicStore(&silent_vote, 0u); }
}

fn publish_count(span: Span, count: u32) { publish(span, count | AGGREGATE); }

fn start_prefix(span: Span, reads_ahead: bool) {
  progress = LookBack(0u, i32(span.tile) - 1, thread >= RADIX);
  if reads_ahead & !progress.is_done { read_window(span); }
}

fn finish_prefix(span: Span, bucket: Bucket, is_last: bool, read_ahead: bool) {
  // A segment's last tile needs no other: its keys of a digit end where the next digit starts.
  if is_last {
    var end = span.end;
    if thread + 1u < RADIX { end = status_load(offset_index(span) + 1u) % AGGREGATE; }
    if thread < RADIX { set_destination(bucket, end - bucket.count); }
    workgroupBarrier();
    return;
  }
  if read_ahead & !progress.is_done { add_window(); }
  loop {
    var spins = 0u;
    while !progress.is_done && spins < MAX_SPINS {
      let before = progress.nearest;
      read_window(span);
      add_window();
      spins = select(0u, spins + 1u, progress.nearest == before);
    }
    if progress.is_done & (thread < RADIX) {
      publish(span, (progress.sum + bucket.count) | INCLUSIVE);
      set_destination(bucket, progress.sum);
    }
    if !progress.is_done { atomicMax(&silent_vote, u32(progress.nearest) + 1u); }
    workgroupBarrier();
    if thread == 0u { silent_tile = atomicExchange(&silent_vote, 0u); }
    let vote = workgroupUniformLoad(&silent_tile);
    if vote == 0u { break; }

    // Each thread sees its own write, so the nearest silent tile is passed for good. The maximum
    // keeps an INCLUSIVE word that the owner has written meanwhile.
    let silent = Span(vote - 1u, span.begin, span.end);
    let count = count_tile_digits(span_first(silent), span_count(silent));
    if thread < RADIX { status_max(status_index(silent.tile), count | AGGREGATE); }
    workgroupBarrier();
  }
}
