// The first step of a histogram whose bins do not fit in workgroup memory. A bucket is
// 2^`params.bucket_bits` neighbouring bins. Each tile is written back as one piece, in the order of
// its samples' buckets, with 16 bits a sample: its bin within the bucket.
//
// `runs` gets, for each tile and bucket, where its samples begin and end in the tile, as the halves
// of a word. `totals`, zeroed beforehand, gets the samples in each bucket.

#include "value/bin.wgsl"
#include "workgroup/scan.wgsl"

const TILE = THREADS * ITEMS;

// Each bucket has `params.copies` of them, which keep threads apart.
var<workgroup> counters: array<atomic<u32>, THREADS * COUNTERS_PER_THREAD>;
var<workgroup> staged: array<atomic<u32>, TILE / 2u>;

var<private> bins: array<u32, ITEMS>;

fn counter_of(bin: u32) -> u32 {
  return (bin >> params.bucket_bits) * params.copies + (thread & (params.copies - 1u));
}

fn clear() {
  for (var i = 0u; i < COUNTERS_PER_THREAD; i++) { // unroll
    atomicStore(&counters[i * THREADS + thread], 0u);
  }
  for (var i = 0u; i < PAIRS; i++) { // unroll
    atomicStore(&staged[i * THREADS + thread], 0u);
  }
}

fn clear_and_load(tile: u32) {
  let first = tile * TILE + thread;
  var samples = array<array<u32, INPUT_WORDS>, ITEMS>();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    samples[i] = input_read(min(first + i * THREADS, work.count - 1u));
  }
  clear();
  workgroupBarrier(); // It also keeps the compiler from moving each load down to its use.
  for (var i = 0u; i < ITEMS; i++) { // unroll
    let index = first + i * THREADS;
    let bin = bin_of(samples[i], params.first_index + min(index, work.count - 1u));
    bins[i] = select(params.bins, bin, index < work.count);
  }
}

fn scan_counters() {
  var earlier = array<u32, COUNTERS_PER_THREAD>();
  var sum = 0u;
  for (var i = 0u; i < COUNTERS_PER_THREAD; i++) { // unroll
    earlier[i] = sum;
    sum += atomicLoad(&counters[thread * COUNTERS_PER_THREAD + i]);
  }
  let before = workgroup_scan(sum).before;
  for (var i = 0u; i < COUNTERS_PER_THREAD; i++) { // unroll
    atomicStore(&counters[thread * COUNTERS_PER_THREAD + i], before + earlier[i]);
  }
}

// Moves the counter on, so that it ends where its samples do.
fn stage(bin: u32) {
  let place = atomicAdd(&counters[counter_of(bin)], 1u);
  atomicOr(&staged[place / 2u], (bin & ((1u << params.bucket_bits) - 1u)) << (place % 2u * 16u));
}

fn bucket_end(bucket: u32) -> u32 { return atomicLoad(&counters[(bucket + 1u) * params.copies - 1u]); }

fn store(tile: u32) {
  for (var i = 0u; i < PAIRS; i++) { // unroll
    let pair = i * THREADS + thread;
    samples_store(tile * (TILE / 2u) + pair, atomicLoad(&staged[pair]));
  }
  for (var bucket = thread; bucket < params.buckets; bucket += THREADS) {
    let begin = select(bucket_end(max(bucket, 1u) - 1u), 0u, bucket == 0u);
    let end = bucket_end(bucket);
    runs_store(tile * params.buckets + bucket, begin | (end << 16u));
    if end != begin { totals_add(bucket, end - begin); }
  }
}

fn run(tile: u32) {
  clear_and_load(tile);
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if bins[i] < params.bins { atomicAdd(&counters[counter_of(bins[i])], 1u); }
  }
  workgroupBarrier();
  scan_counters();
  workgroupBarrier();
  for (var i = 0u; i < ITEMS; i++) { // unroll
    if bins[i] < params.bins { stage(bins[i]); }
  }
  workgroupBarrier();
  store(tile);
}
