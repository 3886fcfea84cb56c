// One stable pass of a radix sort: each workgroup orders a tile of `keys_in` by one digit, and
// writes it to `keys_out` and `values_out`. src/sort/pass.hpp lists the legal choices of modules.

#choose "sort/schedule" // Which digit this pass sorts by.
#choose "sort/span"     // Which keys a workgroup takes.
#choose "sort/token"    // The word that stands for a key while it is ranked.
#choose "sort/rank"     // How tokens get their slots.
#choose "sort/prefix"   // How a tile learns where its buckets go.
#choose "sort/keys"     // How keys are written.
#choose "sort/payload"  // What is written with them.
#choose "sort/prefetch" // What is brought into the cache meanwhile.

// For sort/parts/tile.wgsl and sort/rank/atomic.wgsl.
const SKIPS_EMPTY_WARPS = false;
const MAY_VOTE = true;
fn item_digit(item: u32) -> u32 {
  return select(digit_mask, digit_of(keys[item]), has_position(item));
}

// Returns whether the tile is done. The verdict on its ranking comes last, where waiting for the
// stores hides it.
fn sort_ranked_tile(span: Span, is_last: bool) -> bool {
  // Tell later tiles how many keys have each digit.
  let count = count_digits();
  publish_count(span, without_padding(count));
  start_prefetch();

  // Sort the tokens in workgroup memory.
  let start = rank_keys(count);
  place_tokens();
  load_payload();
  take_tokens();

  // Move the keys to their slots while earlier tiles' counts arrive.
  start_prefix(span, STAGES_KEYS & !is_last);
  stage_keys();
  finish_prefix(span, Bucket(start, without_padding(count)), is_last, STAGES_KEYS);
  finish_prefetch();

  // Write each bucket as one piece.
  store_keys();
  store_payload();
  return ranking_holds();
}

// FXC refuses a barrier that depends on a function with two returns.
fn sort_tile(span: Span, is_last: bool) -> bool {
  prepare_ranking();
  load_keys();
  var is_done = start_ranking();
  if is_done { is_done = sort_ranked_tile(span, is_last); }
  return is_done;
}

#if RANKING_MAY_FAIL
#include "sort/parts/repair.wgsl"
#else
fn repair_tile(span: Span, is_last: bool) {}
#endif

fn run(group: u32) {
  let span = find_span(group);
  if !pass_runs() | (span.end == 0u) { return; }
  choose_digit(pass_digit() - params.first_digit);
  choose_tile(span_first(span), span_count(span));
  prepare_prefix(span);

  // With FULL_TILES the fast path checks no bounds, so the last tile takes the other.
  let is_last = ends_segment(span);
  if !FULL_TILES || !is_last {
    if sort_tile(span, is_last && !FULL_TILES) { return; }
  }
  repair_tile(span, is_last);
}
