// Merges spans that sort/block.wgsl has sorted. A thread takes a key, and counts by bisection the
// keys that go before it in every other span of its segment.

#choose "sort/span"
#include "value/key.wgsl"

// As `sort_field`, whose form for wide keys makes this kernel a tenth slower on an H100.
fn field_of(key: Key) -> Key { return ordered(key) & key_bits(params.begin_bit, params.end_bit); }

// BATCH spans are searched at once, from tile `first` on.
fn count_before(key: Key, span: Span, first: u32) -> u32 {
  var at = array<u32, BATCH>();
  var ends = array<u32, BATCH>();
  var count = 0u;
  for (var i = 0u; i < BATCH; i++) { // unroll
    at[i] = clamp((first + i) * TILE, span.begin, span.end);
    ends[i] = min((first + i + 1u) * TILE, span.end);
    count -= at[i];
  }
  for (var half = 1u << firstLeadingBit(TILE); half != 0u; half /= 2u) {
    for (var i = 0u; i < BATCH; i++) { // unroll
      let probe = min(at[i] + half, ends[i]);
      let other = field_of(key_unpack(keys_in_read(probe - 1u)));
      let is_before = select(precedes(other, key), !precedes(key, other), first + i < span.tile);
      at[i] = select(at[i], probe, is_before);
    }
  }
  for (var i = 0u; i < BATCH; i++) { // unroll
    count += select(at[i], span_first(span), first + i == span.tile);
  }
  return count;
}

fn run(group: u32) {
  let index = group * THREADS + thread;
  if index >= work.count { return; }
  let span = span_of_key(index);
  if (index < span.begin) | (index >= span.end) { return; }
  let words = keys_in_read(index);
  var place = span.begin + (index - span_first(span));
  for (var first = span.begin / TILE; first * TILE < span.end; first += BATCH) {
    place += count_before(field_of(key_unpack(words)), span, first);
  }
#if HAS_KEYS_OUT
  keys_out_write(place, words);
#endif
#if HAS_VALUES_OUT
  for (var w = 0u; w < VALUES_OUT_WORDS; w++) {
    values_out_store_word(place, w, values_in_load_word(index, w));
  }
#endif
}
