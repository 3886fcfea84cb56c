// One stable pass of a radix sort. A tile's offsets in the output come from `status` by look-back
// (OneSweep), or from `spine`, the scanned counts in digit-major order. With `values_out` but no
// `values_in`, the values are the keys' indices.
//
// With ONLY_FULL_TILES, ranking by atomics checks no bounds, and the last tile is ranked exactly.

#include "tile/prefetch.wgsl"
#include "tile/scatter.wgsl"
#include "tile/span.wgsl"
#if HAS_STATUS
#include "tile/digit_look_back.wgsl"
#endif
#if HAS_SCHEDULE
#include "value/schedule.wgsl"
#endif
#if HAS_MEMO
#include "tile/gather.wgsl"
#endif

var<private> own_span: Span;

fn without_padding(count: u32) -> u32 {
  return count - select(0u, TILE - tile_count, thread == digit_mask);
}

fn publish_count(count: u32) {
#if HAS_STATUS
  publish(own_span, without_padding(count) | AGGREGATE);
#endif
}

fn counted(count: u32) {
  publish_count(count);
  prefetch();
}

// Ends after a barrier. A segment's last tile needs no other: its keys end where their digits do.
fn set_destinations(padded: DigitRun, is_last: bool, read_ahead: bool) {
  let digit_run = DigitRun(padded.start, without_padding(padded.count));
#if HAS_STATUS
  if !is_last {
    finish_look_back(own_span, digit_run, read_ahead);
    return;
  }
  if thread < RADIX { set_destination(digit_run.start, digit_end(own_span) - digit_run.count); }
#else
  if thread < RADIX {
    set_destination(digit_run.start, spine_load(thread * work.groups + own_span.tile));
  }
#endif
  workgroupBarrier();
}

// Staging the keys hides the look-back's first read.
const READS_AHEAD = !KEY_IS_TOKEN;

// Takes the sorted tokens in `staging`.
fn write_tile(digit_run: DigitRun, is_last: bool) {
  load_values();
  take_tokens();
#if HAS_STATUS
  start_look_back(own_span, READS_AHEAD & !is_last);
#endif
  prepare_scatter();
  set_destinations(digit_run, is_last, READS_AHEAD);
  scatter_tile();
}

#if HAS_MEMO
// Returns whether the tile is done. The verdict comes last, where waiting for stores hides it: a
// repair writes the same places again, from the same threads.
fn try_atomics(is_last: bool) -> bool {
  consult_memo();
  load_keys();
  if !count_if_trusted() { return false; }
  let digit_run = rank_by_atomics();
  place_tokens();
#if KEY_IS_TOKEN
  sorted_bits = key_bits(0u, digit_shift + RADIX_BITS);
#if HAS_SCHEDULE
  sorted_bits &= schedule[SORTED_BITS];
#endif
  in_order &= padding_is_last();
#endif
  write_tile(digit_run, is_last);
  in_order &= has_prefetched();
  return !must_repair();
}

fn sort_tile(is_last: bool) {
  if !ONLY_FULL_TILES || !is_last {
    if try_atomics(is_last && !ONLY_FULL_TILES) { return; }
  }
  gather_tokens();
  let digit_run = rank_exactly();
  publish_count(digit_run.count);
#if HAS_STATUS
  start_look_back(own_span, false);
#endif
  set_destinations(digit_run, is_last, false);
  gather_tile();
}
#else
fn sort_tile(is_last: bool) {
  load_keys();
  stage_tokens();
  let digit_run = rank_exactly();
  publish_count(digit_run.count);
  write_tile(digit_run, is_last);
}
#endif

fn sort_span(span: Span) {
  own_span = span;
  choose_tile(span_first(span), span_count(span));
#if HAS_STATUS
  // Passes take turns with two sets of rows, and each clears the next one's.
  if thread < RADIX { status_store((params.next_rows + span.tile) * RADIX + thread, 0u); }
  prepare_look_back();
#endif
  sort_tile(ends_segment(span));
}

// A pass that is seldom needed has few workgroups, so that it ends at once. They take all tiles in
// turn, by a zeroed counter in `status`.
#if TAKES_TICKETS
var<workgroup> ticket: u32;
#endif

fn run(group: u32) {
#if HAS_SCHEDULE
  let digit = (schedule[params.schedule_word] >> (params.digit * 4u)) % 16u;
  if digit == NO_DIGIT { return; }
  choose_digit(digit);
#else
  let digit = params.digit;
  choose_digit(params.key_digit);
#endif
#if HAS_STATUS
  pass_digit = digit;
#endif
#if TAKES_TICKETS
  loop {
    if thread == 0u { ticket = status_add(params.ticket_word, 1u); }
    let turn = workgroupUniformLoad(&ticket);
    if turn * TILE >= work.count { break; }
    sort_span(find_span(turn));
  }
#else
  let span = find_span(group);
  if span.end != 0u { sort_span(span); }
#endif
}
