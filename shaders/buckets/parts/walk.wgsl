// Walks a bucket's strips, as buckets/parts/split.wgsl left them, by vectors of VECTOR elements. The including
// file defines `Vector`, `load_vector(first)`, and `visit_vector(vector, own)`, where `own` has a bit for each
// element that belongs to the strip.
//
// A bucket gets workgroups in proportion to its elements, which take its tiles in turn. They list a
// strip for each thread, and then share those strips' vectors evenly, however long each strip is.

#include "workgroup/scan.wgsl"

var<workgroup> listed_strips: array<u32, THREADS>;
var<workgroup> vectors_before: array<u32, THREADS>;

// Workgroup `group` of a bucket's `groups`, which are zero if there is nothing to do.
struct Share { bucket: u32, group: u32, groups: u32 }
var<workgroup> found: Share;

// A workgroup has SLOTS words to clear and write back, so it takes at least so many elements.
fn find_share(group: u32) -> Share {
  let quota = max(work.count / params.quotas + 1u, SLOTS);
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

// The thread's strip among those of the workgroup's tiles from `first` on.
fn own_strip(share: Share, first: u32, tiles: u32) -> u32 {
  let tile = first + thread * share.groups;
  return select(0u, strips_load(min(tile, tiles - 1u) * params.buckets + share.bucket), tile < tiles);
}

// Returns the vectors that the threads' strips touch.
fn list_strips(bounds: u32) -> u32 {
  let begin = bounds & 0xffffu;
  let end = bounds >> 16u;
  let scanned = workgroup_scan(select((end + VECTOR - 1u) / VECTOR - begin / VECTOR, 0u, begin == end));
  listed_strips[thread] = bounds;
  vectors_before[thread] = scanned.before;
  return scanned.total;
}

// A listed vector's first element, and its `own`.
fn locate_vector(index: u32, first: u32, step: u32) -> vec2u {
  var listed = 0u;
  for (var i = 0u; i < SEARCH_STEPS; i++) { // unroll
    let probe = listed + (THREADS >> (i + 1u));
    if vectors_before[probe] <= index { listed = probe; }
  }
  let begin = listed_strips[listed] & 0xffffu;
  let end = listed_strips[listed] >> 16u;
  let start = (begin / VECTOR + index - vectors_before[listed]) * VECTOR;
  let own = (1u << min(end - start, VECTOR)) - (1u << (max(begin, start) - start));
  return vec2u((first + listed * step) * params.tile + start, own);
}

fn visit_strips(total: u32, first: u32, step: u32) {
  for (var index = thread; index < total; index += ROWS * THREADS) {
    var vectors = array<Vector, ROWS>();
    var owns = array<u32, ROWS>();
    for (var row = 0u; row < ROWS; row++) { // unroll
      let located = locate_vector(min(index + row * THREADS, total - 1u), first, step);
      vectors[row] = load_vector(located.x);
      owns[row] = located.y;
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      if index + row * THREADS < total { visit_vector(vectors[row], owns[row]); }
    }
  }
}

// Has a barrier before the first visit, and one after the last.
fn walk_bucket(share: Share) {
  let tiles = (work.count - 1u) / params.tile + 1u;
  var next = own_strip(share, share.group, tiles);
  for (var first = share.group; first < tiles; first += THREADS * share.groups) {
    let total = list_strips(next);
    next = own_strip(share, first + THREADS * share.groups, tiles);
    workgroupBarrier();
    visit_strips(total, first, share.groups);
    workgroupBarrier();
  }
}
