// Orders a tile by bucket, for a kernel that writes it back as one piece. A *bucket* is
// 2^`params.bucket_bits` neighbouring bins, and a *strip* is a tile's elements of one bucket.
//
//     clear_counters(); barrier; count_bins(); `take_place` for each item; barrier; store_strips(tile);
//
// `strips` gets, for each tile and bucket, where the strip begins and ends in the tile, as the halves of a
// word. `totals`, zeroed beforehand, gets the elements in each bucket.

#include "sort/parts/staging.wgsl"

const TILE = THREADS * ITEMS;

// `staging` starts with `params.copies` for each bucket, which keep threads apart.
const COUNTERS = THREADS * COUNTERS_PER_THREAD;
const_assert COUNTERS <= COUNTER_WORDS;

var<private> bins: array<u32, ITEMS>; // Those from `params.bins` on are left out.

fn counter_of(item: u32) -> u32 {
  let counter = (bins[item] >> params.bucket_bits) * params.copies + (thread & (params.copies - 1u));
  return select(thread, counter, bins[item] < params.bins);
}

fn bin_in_bucket(bin: u32) -> u32 { return bin & ((1u << params.bucket_bits) - 1u); }

fn clear_counters() {
  for (var i = 0u; i < COUNTERS_PER_THREAD; i++) { // unroll
    atomicStore(&staging[i * THREADS + thread], 0u);
  }
}

// The kernel's monoid adds integers, or floats, in which a tile's counts are exact.
fn count_before(count: u32) -> u32 {
  let before = workgroup_scan(select(count, bitcast<u32>(f32(count)), FLOAT)).before;
  return select(before, u32(bitcast<f32>(before)), FLOAT);
}

fn scan_counters() {
  var earlier = array<u32, COUNTERS_PER_THREAD>();
  var sum = 0u;
  for (var i = 0u; i < COUNTERS_PER_THREAD; i++) { // unroll
    earlier[i] = sum;
    sum += atomicLoad(&staging[thread * COUNTERS_PER_THREAD + i]);
  }
  let before = count_before(sum);
  for (var i = 0u; i < COUNTERS_PER_THREAD; i++) { // unroll
    atomicStore(&staging[thread * COUNTERS_PER_THREAD + i], before + earlier[i]);
  }
}

// Leaves each counter at its first place.
fn count_bins() {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if bins[i] < params.bins { atomicAdd(&staging[counter_of(i)], 1u); }
  }
  workgroupBarrier();
  scan_counters();
  workgroupBarrier();
}

// Moves the counter on, so that it ends where its elements do. One that is left out gets the last place,
// which is then in no strip.
fn take_place(item: u32) -> u32 {
  let is_kept = bins[item] < params.bins;
  return select(TILE - 1u, atomicAdd(&staging[counter_of(item)], u32(is_kept)), is_kept);
}

fn strip_end(bucket: u32) -> u32 { return atomicLoad(&staging[(bucket + 1u) * params.copies - 1u]); }

fn store_strips(tile: u32) {
  for (var bucket = thread; bucket < params.buckets; bucket += THREADS) {
    let begin = select(strip_end(max(bucket, 1u) - 1u), 0u, bucket == 0u);
    let end = strip_end(bucket);
    strips_store(tile * params.buckets + bucket, begin | (end << 16u));
    if end != begin { totals_add(bucket, end - begin); }
  }
}
