// OneSweep's look-back (Adinets and Merrill, 2022), with a bounded wait and a recount as fallback.
// It follows tile/look_back.wgsl's protocol for RADIX sums at once, a thread for each. A count has
// 30 bits, so it shares one word with its flag, and integer sums need no fixed order.
//
// The atomic port `status` has rows of RADIX words: from `params.rows` a zeroed one for each tile,
// and the digits' offsets in the output, as the INCLUSIVE row before the segment's first tile.

#include "tile/outputs.wgsl"
#include "tile/silence.wgsl"
#include "tile/span.wgsl"

const AGGREGATE = 0x40000000u;
const INCLUSIVE = 0x80000000u;

var<private> pass_digit: u32; // Which of the rows of offsets is this pass's.

// Thread d's words: in a tile's row, and in the row before the segment's first tile.
fn status_index(tile: u32) -> u32 { return (params.rows + tile) * RADIX + thread; }
fn offset_index(span: Span) -> u32 { return (offsets_row(span) + pass_digit) * RADIX + thread; }

// Nobody looks back at a segment's last tile, whose row may be the next segment's first.
fn publish(span: Span, word: u32) {
  if (thread < RADIX) & !silenced(span.tile) & !ends_segment(span) {
    status_store(status_index(span.tile), word);
  }
}

var<workgroup> silent_vote: atomic<u32>;
var<workgroup> silent_tile: u32; // Plus one, or zero.

// Needs a barrier before `finish_look_back`.
fn prepare_look_back() {
  if thread == 0u { atomicStore(&silent_vote, 0u); }
}

// Returns to thread d where all keys of digit d end in the output.
fn digit_end(span: Span) -> u32 {
  if thread + 1u >= RADIX { return span.end; }
  return status_load(offset_index(span) + 1u) % AGGREGATE;
}

var<private> prefix: u32;
var<private> nearest: i32;
var<private> done: bool;
var<private> window: array<u32, WINDOW>;

fn read_window(span: Span) {
  for (var i = 0u; i < WINDOW; i++) { // unroll
    let is_before = i32(i) > nearest - i32(span.begin / TILE);
    window[i] =
        status_load(select(status_index(u32(nearest)) - i * RADIX, offset_index(span), is_before));
  }
}

// Adds the aggregates up to the first word that is none, and that one: it is zero, or INCLUSIVE.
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
  prefix += sum % INCLUSIVE;
  done = sum >= INCLUSIVE;
  nearest -= i32(aggregates);
}

// With `reads_ahead` it asks for the first window, so that other work can hide the wait.
fn start_look_back(span: Span, reads_ahead: bool) {
  prefix = 0u;
  nearest = i32(span.tile) - 1;
  done = thread >= RADIX;
  if reads_ahead & !done { read_window(span); }
}

// Sets each digit's destination, and ends after a barrier.
fn finish_look_back(span: Span, digit_run: DigitRun, read_ahead: bool) {
  if read_ahead & !done { add_window(); }
  loop {
    var spins = 0u;
    while !done && spins < MAX_SPINS {
      let before = nearest;
      read_window(span);
      add_window();
      spins = select(0u, spins + 1u, nearest == before);
    }
    if done & (thread < RADIX) {
      publish(span, (prefix + digit_run.count) | INCLUSIVE);
      set_destination(digit_run.start, prefix);
    }
    if !done { atomicMax(&silent_vote, u32(nearest) + 1u); }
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
