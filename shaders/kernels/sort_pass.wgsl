// One stable pass of a radix sort on digit `params.key_digit`. A tile's offsets in the output come
// from `status` by look-back (OneSweep), or from `spine`, the scanned counts in digit-major order.
// With `values_out` but no `values_in`, the values are the keys' indices.
//
// The kernel is bound by its instruction count. So ranking by atomics has a straight path of its
// own, which with ONLY_FULL_TILES checks no bounds either.

#include "tile/scatter.wgsl"
#include "tile/span.wgsl"
#if HAS_STATUS
#include "tile/digit_look_back.wgsl"
#endif

var<private> own_span: Span;

#if PREFETCHES
var<private> prefetched: array<u32, PREFETCHES>;

// Where a core runs one workgroup at a time, it idles while that loads. Touching every 64 bytes of
// the tile that will start when this one ends brings those into the cache.
fn prefetch() {
  for (var i = 0u; i < PREFETCHES; i++) { // unroll
    let at = slot(i) * 16u;
    let index = tile_first + LOOK_AHEAD * TILE + at;
    if (at < TILE) & (index < work.count) { prefetched[i] = keys_in_load(index); }
  }
}

// A use that the compiler cannot remove. It has no effect: counts are below 2^30.
fn keep_prefetched() {
  for (var i = 0u; i < PREFETCHES; i++) { // unroll
    in_order &= (prefetched[i] & (work.count >> 30u)) == 0u;
  }
}
#else
fn prefetch() {}
fn keep_prefetched() {}
#endif

fn without_padding(count: u32) -> u32 {
  return count - select(0u, TILE - tile_count, !known_full & (thread == digit_mask));
}

fn counted(count: u32) {
#if HAS_STATUS
  publish(own_span, without_padding(count) | AGGREGATE);
#endif
  load_values();
  if by_atomics { prefetch(); }
}

// Where the tile's keys of digit `thread` start in the output.
fn output_offset(count: u32, is_last: bool) -> u32 {
#if HAS_STATUS
  if is_last { return digit_end(own_span) - count; }
  let offset = look_back(own_span);
  publish(own_span, (offset + count) | INCLUSIVE);
  return offset;
#else
  return spine_load(min(thread, RADIX - 1u) * work.groups + own_span.tile);
#endif
}

fn write_tile(digit_run: DigitRun, is_last: bool) {
  prepare_scatter();
  scatter_tile(digit_run.start, output_offset(without_padding(digit_run.count), is_last));
}

#if HAS_MEMO
// Returns whether the tile is done.
fn try_atomics(is_last: bool) -> bool {
  consult_memo();
  load_keys();
  if !may_try_atomics() { return false; }
  let digit_run = rank_by_atomics();
  place_tokens();
#if KEY_IS_TOKEN
  // The order is checked as the keys are written, where it costs nothing. A repair writes the same
  // places again, from the same threads.
  write_tile(digit_run, is_last);
  keep_prefetched();
  return !must_repair();
#else
  take_tokens();
  keep_prefetched();
  if must_repair() { return false; }
  write_tile(digit_run, is_last);
  return true;
#endif
}
#endif

fn run(group: u32) {
  let span = find_span(group);
  if span.end == 0u { return; }
  let is_last = ends_segment(span);
  own_span = span;
  tile_first = span_first(span);
  tile_count = span_count(span);
  choose_digit(params.key_digit);
#if HAS_STATUS
  // Passes take turns with two sets of rows, and each clears the next one's.
  if thread < RADIX { status_store((params.next_rows + span.tile) * RADIX + thread, 0u); }
  prepare_look_back();
#endif

#if HAS_MEMO
  known_full = ONLY_FULL_TILES;
  if !ONLY_FULL_TILES || !is_last {
    if try_atomics(is_last && !ONLY_FULL_TILES) { return; }
  }
  known_full = false;
#endif
  load_keys();
  let digit_run = rank_exactly();
#if !KEY_IS_TOKEN
  take_tokens();
  workgroupBarrier();
#endif
  write_tile(digit_run, is_last);
}
