// The first step of a histogram whose bins do not fit in workgroup memory. Each tile is written back in
// the order of its buckets, with 16 bits a sample: its bin within the bucket.
//
// A tile is *narrow* if all its bins lie in a few windows around that of its middle sample, as they
// do for sorted or equal samples. Then `staged` counts each window for `output`, and the tile's strips
// are empty.

#include "buckets/parts/split.wgsl"
#include "value/bin.wgsl"

const WINDOW = TILE / 2u;
const WINDOWS = 5u;

var<workgroup> staged: array<atomic<u32>, TILE / 2u>;
// A bit for each window that has a sample, and one more for samples in none.
var<workgroup> used_windows: atomic<u32>;
var<workgroup> found_windows: u32;

var<private> window_first: u32;

fn clear() {
  clear_counters();
  for (var i = 0u; i < PAIRS; i++) { // unroll
    atomicStore(&staged[i * THREADS + thread], 0u);
  }
  if thread == 0u { atomicStore(&used_windows, 0u); }
}

fn clear_and_load(tile: u32) {
  let first = tile * TILE + thread;
  var samples = array<array<u32, INPUT_WORDS>, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    samples[i] = input_read(min(first + i * THREADS, work.count - 1u));
  }
  let middle = tile * TILE + min(work.count - tile * TILE, TILE) / 2u;
  let middle_sample = input_read(middle);
  clear();
  workgroupBarrier(); // It also keeps the compiler from moving each load down to its use.
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let index = first + i * THREADS;
    let bin = bin_of(samples[i], params.first_index + min(index, work.count - 1u));
    bins[i] = select(params.bins, bin, index < work.count);
  }
  window_first = bin_of(middle_sample, params.first_index + middle) - WINDOWS * WINDOW / 2u;
}

fn find_windows() -> u32 {
  var windows = 0u;
  for (var i = 0u; i < ITEMS; i++) { // unroll
    windows |= u32(bins[i] < params.bins) << min((bins[i] - window_first) / WINDOW, WINDOWS);
  }
  atomicOr(&used_windows, windows);
  workgroupBarrier();
  if thread == 0u { found_windows = atomicLoad(&used_windows); }
  return workgroupUniformLoad(&found_windows);
}

fn count_window(first: u32) {
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if (bins[i] < params.bins) & (bins[i] - first < WINDOW) { atomicAdd(&staged[bins[i] - first], 1u); }
  }
  workgroupBarrier();
  for (var i = 0u; i < PAIRS; i++) { // unroll
    let count = atomicLoad(&staged[i * THREADS + thread]);
    if count != 0u {
      output_add(first + i * THREADS + thread, count);
      atomicStore(&staged[i * THREADS + thread], 0u);
    }
  }
  workgroupBarrier();
}

fn count_narrow_tile(tile: u32, windows: u32) {
  for (var left = windows; left != 0u; left &= left - 1u) {
    count_window(window_first + firstTrailingBit(left) * WINDOW);
  }
  for (var bucket = thread; bucket < params.buckets; bucket += THREADS) {
    strips_store(tile * params.buckets + bucket, 0u);
  }
}

fn stage(place: u32, bin: u32) { atomicOr(&staged[place / 2u], bin_in_bucket(bin) << (place % 2u * 16u)); }

fn run(tile: u32) {
  clear_and_load(tile);
  let windows = find_windows();
  if windows < (1u << WINDOWS) {
    count_narrow_tile(tile, windows);
    return;
  }
  count_bins();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if bins[i] < params.bins { stage(take_place(i), bins[i]); }
  }
  workgroupBarrier();
  store_strips(tile);
  for (var i = 0u; i < PAIRS; i++) { // unroll
    let pair = i * THREADS + thread;
    samples_store(tile * (TILE / 2u) + pair, atomicLoad(&staged[pair]));
  }
}
