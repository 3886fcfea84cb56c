// Counts the buckets of kernels/histogram_split.wgsl in workgroup memory, and adds them to `output`.
//
// A bucket gets workgroups in proportion to its samples, which take its tiles in turn. They list a
// run for each thread, and then share those runs' vectors evenly, however long each run is.

#include "workgroup/scan.wgsl"

const VECTOR = 8u; // Samples in 16 bytes.

var<workgroup> counters: array<atomic<u32>, COUNTERS>;
var<workgroup> listed_runs: array<u32, THREADS>;
var<workgroup> vectors_before: array<u32, THREADS>;

// Workgroup `group` of a bucket's `groups`, which are zero if there is nothing to do.
struct Share { bucket: u32, group: u32, groups: u32 }
var<workgroup> found: Share;

fn find_share(group: u32) -> Share {
  let quota = max(work.count / params.quotas + 1u, COUNTERS);
  var groups = array<u32, BUCKETS_PER_THREAD>();
  var sum = 0u;
  for (var i = 0u; i < BUCKETS_PER_THREAD; i++) { // unroll
    let bucket = thread * BUCKETS_PER_THREAD + i;
    let total = select(0u, totals_load(min(bucket, params.buckets - 1u)), bucket < params.buckets);
    groups[i] = max((total + quota / 2u) / quota, min(total, 1u));
    sum += groups[i];
  }
  let scanned = workgroup_scan(sum);
  var first = scanned.before;
  for (var i = 0u; i < BUCKETS_PER_THREAD; i++) { // unroll
    if group - first < groups[i] { found = Share(thread * BUCKETS_PER_THREAD + i, group - first, groups[i]); }
    first += groups[i];
  }
  if (thread == 0u) & (group >= scanned.total) { found = Share(); }
  return workgroupUniformLoad(&found);
}

// Lists the runs of every `step`-th tile from `first` on. Returns the vectors that they touch.
fn list_runs(bucket: u32, first: u32, step: u32, tiles: u32) -> u32 {
  let tile = first + thread * step;
  let bounds = select(0u, runs_load(min(tile, tiles - 1u) * params.buckets + bucket), tile < tiles);
  let begin = bounds & 0xffffu;
  let end = bounds >> 16u;
  let scanned = workgroup_scan(select((end + VECTOR - 1u) / VECTOR - begin / VECTOR, 0u, begin == end));
  listed_runs[thread] = bounds;
  vectors_before[thread] = scanned.before;
  return scanned.total;
}

// `own` has a bit for each sample that belongs to the run.
struct Vector { words: array<array<u32, 1>, 4>, own: u32 }

fn load_vector(index: u32, first: u32, step: u32) -> Vector {
  var listed = 0u;
  for (var i = 0u; i < SEARCH_STEPS; i++) { // unroll
    let probe = listed + (THREADS >> (i + 1u));
    if vectors_before[probe] <= index { listed = probe; }
  }
  let begin = listed_runs[listed] & 0xffffu;
  let end = listed_runs[listed] >> 16u;
  let start = (begin / VECTOR + index - vectors_before[listed]) * VECTOR;
  let own = (1u << min(end - start, VECTOR)) - (1u << (max(begin, start) - start));
  return Vector(samples_read_vector(((first + listed * step) * params.tile + start) / 2u), own);
}

// Equal neighbours make one addition, since those to one counter take turns.
fn count_vector(vector: Vector) {
  var bin = 0u;
  var count = 0u;
  for (var i = 0u; i < 8u; i++) { // unroll
    let next = (vector.words[i / 2u][0] >> (i % 2u * 16u)) & 0xffffu;
    if (next != bin) & (count != 0u) { atomicAdd(&counters[bin], count); }
    count = select(0u, count, next == bin) + ((vector.own >> i) & 1u);
    bin = next;
  }
  if count != 0u { atomicAdd(&counters[bin], count); }
}

fn count_runs(total: u32, first: u32, step: u32) {
  for (var index = thread; index < total; index += ROWS * THREADS) {
    var vectors = array<Vector, ROWS>();
    for (var row = 0u; row < ROWS; row++) { // unroll
      vectors[row] = load_vector(min(index + row * THREADS, total - 1u), first, step);
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      if index + row * THREADS < total { count_vector(vectors[row]); }
    }
  }
}

fn run(group: u32) {
  let share = find_share(group);
  if share.groups == 0u { return; }
  let bins = 1u << params.bucket_bits;
  for (var i = thread; i < bins; i += THREADS) { atomicStore(&counters[i], 0u); }

  let tiles = (work.count - 1u) / params.tile + 1u;
  for (var first = share.group; first < tiles; first += THREADS * share.groups) {
    let total = list_runs(share.bucket, first, share.groups, tiles);
    workgroupBarrier();
    count_runs(total, first, share.groups);
    workgroupBarrier();
  }

  for (var i = thread; i < bins; i += THREADS) {
    let count = atomicLoad(&counters[i]);
    if count != 0u { output_add(share.bucket * bins + i, count); }
  }
}
