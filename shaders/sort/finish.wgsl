// The end of a hybrid sort's shortcut: sorts each bucket of `keys`, with its `values`, stably and in
// place. A bucket is the keys between two `offsets`, which share their top `params.bucket_bits`.
//
// A bucket that is too large, or has a long bin, is left as it is, and the `schedule` then gets a
// full sort. Equal keys are still in their first order, so that sort is stable too.

#include "sort/parts/bins.wgsl"
#include "sort/parts/schedule.wgsl"
#include "value/key.wgsl"

const TIE_BITS = BIN_BITS + 1u;
const_assert THREADS * ITEMS <= 1u << TIE_BITS;
const LONGEST_BIN = 24u;

var<workgroup> gives_up: atomic<u32>;
var<private> begin: u32;
var<private> size: u32;
var<private> held_keys: array<Key, ITEMS>;

fn position(item: u32) -> u32 { return item * THREADS + thread; }
fn is_key(item: u32) -> bool { return position(item) < size; }
fn tie_break(item: u32) -> u32 { return position(item); }
fn source_index(item: u32) -> u32 { return begin + min(position(item), size - 1u); }

// Where the top bits of 64-bit keys tie, the rest decides.
fn rank_by_whole_keys(longest: u32) {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    ranks[i] = starts[i];
  }
  for (var step = 0u; step < longest; step++) {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if step < lengths[i] {
        let at = atomicLoad(&staging[starts[i] + step]) & TIE_MASK;
        let key = ordered(held_keys[i]);
        let other = ordered(key_unpack(keys_read(begin + at)));
        ranks[i] += u32(precedes(other, key) | (all(other == key) & (at < position(i))));
      }
    }
  }
}

fn write_keys() {
  var words = array<u32, ITEMS>();
  for (var w = 0u; w < KEYS_WORDS; w++) { // unroll
    for (var i = 0u; i < ITEMS; i++) { // unroll
      words[i] = key_pack(held_keys[i])[w];
    }
    stage_by_rank(words);
    for (var i = 0u; i < ITEMS; i++) { // unroll
      held_keys[i] = with_key_word(held_keys[i], w, atomicLoad(&staging[position(i)]));
    }
  }
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if is_key(i) { keys_write(begin + position(i), key_pack(held_keys[i])); }
  }
}

fn finish(bucket: u32) {
  let end = offsets_load(bucket + 1u);
  if offsets_load(bucket) == end { return; }
  begin = offsets_load(bucket);
  size = end - begin;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    held_keys[i] = key_unpack(keys_read(source_index(i)));
  }
#if HAS_VALUES
  var held_values = array<u32, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    held_values[i] = values_load(source_index(i));
  }
#endif
  clear_bins();
  if thread == 0u { atomicStore(&gives_up, u32(size > THREADS * ITEMS)); }
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    add_to_bin(i, bits_after(ordered(held_keys[i]), params.bucket_bits));
  }
  if scan_bins() > LONGEST_BIN { atomicStore(&gives_up, 1u); }
  workgroupBarrier();
  if atomicLoad(&gives_up) != 0u {
    size = 0u;
    if thread == 0u {
      schedule_store(LATE, ALL_PASSES);
      schedule_store(SORTED_BITS, 0xffffffffu);
    }
  }

  let longest = place_keys();
  let tied = rank_in_bins(longest);
  if KEYS_WORDS == 2u {
    if tied { rank_by_whole_keys(longest); }
  }
  storageBarrier();
  if WRITES_KEYS { write_keys(); }
#if HAS_VALUES
  stage_by_rank(held_values);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let value = atomicLoad(&staging[position(i)]);
    if is_key(i) { values_store(begin + position(i), value); }
  }
#endif
}

// Few workgroups take less time to find that there is nothing to do.
fn run(batch: u32) {
  let first = batch * params.batch;
  if offsets_load(first) == offsets_load(first + params.batch) { return; }
  for (var bucket = first; bucket < first + params.batch; bucket++) {
    finish(bucket);
    workgroupBarrier();
  }
}
