// Reduces the segments of each tile as if nothing came before it, and writes the total of each that
// ends in it. With the port `totals`, it leaves what kernels/segment_carries.wgsl needs to finish
// those that started in an earlier tile.

#choose "tile/segments"
#include "tile/neighbours.wgsl"

// The numbers of the tile's first and last segment, and of the first that does not end in it.
var<workgroup> first_in_tile: u32;
var<workgroup> last_in_tile: u32;
var<workgroup> first_unended: u32;

// The results of the tile's first STAGED segments pass through workgroup memory, so that
// neighbouring threads write neighbours.
var<workgroup> staged_totals: array<Value, STAGED>;

fn write_total(segment: u32, total: Value) {
#if HAS_OUTPUT
  if segment < output_count() { output_write(segment, value_pack(total)); }
#endif
}

fn stage_total(segment: u32, slot: u32, total: Value) {
  if slot < STAGED { staged_totals[slot] = total; } else { write_total(segment, total); }
}

#if HAS_OUTPUT_KEYS
var<workgroup> staged_keys: array<Key, STAGED>;
var<workgroup> first_key_slot: u32; // 1 if the tile's first segment started earlier.

fn stage_key(segment: u32, slot: u32, item: u32) {
  if slot < STAGED { staged_keys[slot] = keys[item]; } else { output_keys_write(segment, key_pack(keys[item])); }
}

fn note_first_key() { first_key_slot = u32(!starts_segment(0u)); }

fn write_staged_keys(first: u32) {
  for (var slot = first_key_slot + thread; slot < min(last_in_tile - first + 1u, STAGED); slot += THREADS) {
    output_keys_write(first + slot, key_pack(staged_keys[slot]));
  }
}
#else
fn stage_key(segment: u32, slot: u32, item: u32) {}
fn note_first_key() {}
fn write_staged_keys(first: u32) {}
#endif

// Folds the thread's elements again, now onto what comes before them in the tile.
fn stage_results(tile: u32, before: Sum) {
  let first = first_element(tile);
  let left = elements_left(first);
  // Bit i is set if element i is the last of its segment.
  let ends = (heads | select(0u, 1u << left, left <= ITEMS)) >> 1u;
  let base = first_in_tile;
  var segment = first_segment(tile, before);
  if (heads | ends) != 0u {
    var value = before.value;
    for (var i = 0u; i < ITEMS; i++) { // unroll
      if starts_segment(i) {
        value = item_value(i);
        if i != 0u { segment = next_segment(segment, first + i); }
        stage_key(segment, segment - base, i);
      } else {
        value = combine(value, item_value(i));
      }
      if (ends & (1u << i)) != 0u { stage_total(segment, segment - base, value); }
    }
  }
  if (left != 0u) & ((left <= ITEMS) | (thread == THREADS - 1u)) {
    last_in_tile = segment;
    first_unended = segment + (ends >> (min(left, ITEMS) - 1u));
  }
}

fn run(tile: u32) {
  load_tile(tile);
  heads = extractBits(find_heads(tile), 0u, elements_left(first_element(tile)));
  if thread == 0u {
    first_in_tile = first_segment(tile, empty_sum());
    note_first_key();
  }
  let scanned = workgroup_scan(fold_neighbours());
  stage_results(tile, scanned.before);
  workgroupBarrier();

  let first = first_in_tile;
  for (var slot = thread; slot < min(first_unended - first, STAGED); slot += THREADS) {
    write_total(first + slot, staged_totals[slot]);
  }
  write_staged_keys(first);
#if HAS_TOTALS
  if thread == 0u {
    totals_write(tile, sum_pack(scanned.total));
    let is_unfinished = !starts_segment(0u) & (first_unended != first) & (first < output_count());
    unfinished_store(tile, select(0xffffffffu, first, is_unfinished));
  }
#endif
}
