// Writes a tile of an expansion's outputs, of which there are at most `work.count`. Each source marks
// its first output, and a scan for the greatest mark gives the others theirs.

#include "merge/parts/cuts.wgsl"
#include "value/partition_point.wgsl"
#include "workgroup/scan.wgsl"

// Atomic, since ends that fall may mark a place twice. A gap after every 32 keeps threads that read
// ITEMS neighbours on different banks.
var<workgroup> marks: array<atomic<u32>, TILE + TILE / 32u>;

fn mark(place: u32, source: u32) { atomicStore(&marks[place + place / 32u], source); }
fn mark_at(place: u32) -> u32 { return atomicLoad(&marks[place + place / 32u]); }
fn start_of(source: u32) -> u32 { return select(ends_load(max(source, 1u) - 1u), 0u, source == 0u); }

fn mark_from_sources(first: u32, sources: vec2u) {
  for (var from_source = sources.x + 1u + thread; from_source <= sources.y; from_source += ROWS * THREADS) {
    var spans = array<vec2u, ROWS>();
    for (var row = 0u; row < ROWS; row++) { // unroll
      let source = min(from_source + row * THREADS, sources.y);
      spans[row] = vec2u(ends_load(source - 1u), ends_load(source));
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      let source = from_source + row * THREADS;
      let place = spans[row].x - first;
      if (source <= sources.y) & (spans[row].x < spans[row].y) & (place < TILE) { mark(place, source); }
    }
  }
}

// For a tile among so many sources without outputs that reading them all would take longer.
fn mark_by_searches(first: u32, sources: vec2u) {
  for (var place = thread; place < TILE; place += THREADS) {
    aim_at(first + place);
    mark(place, partition_point(sources.x, sources.y));
  }
}

// A thread scans ITEMS neighbours, but stores are faster where neighbouring threads write neighbours.
fn scan_marks() {
  var scanned = array<u32, ITEMS>();
  var greatest = 0u;
  for (var k = 0u; k < ITEMS; k++) { // unroll
    greatest = max(greatest, mark_at(thread * ITEMS + k));
    scanned[k] = greatest;
  }
  let before = workgroup_scan(greatest).before;
  for (var k = 0u; k < ITEMS; k++) { // unroll
    mark(thread * ITEMS + k, max(before, scanned[k]));
  }
  workgroupBarrier();
}

// How many of a vector's outputs from `first` on are before `end`.
fn fitting(first: u32, end: u32) -> u32 { return min(max(end, first) - first, 4u); }

fn as_vector(words: vec4u) -> array<array<u32, 1>, 4> {
  return array(array(words.x), array(words.y), array(words.z), array(words.w));
}

fn store_sources(first: u32, sources: vec4u, total: u32) {
#if HAS_OUTPUT_SOURCES
  let count = fitting(first, min(total, params.sources_room));
  if count == 4u {
    output_sources_write_vector(first, as_vector(sources));
  } else {
    output_sources_write_partial_vector(first, as_vector(sources), count);
  }
#endif
}

fn store_ranks(first: u32, sources: vec4u, total: u32) {
#if HAS_OUTPUT_RANKS
  let starts = vec4u(start_of(sources.x), start_of(sources.y), start_of(sources.z), start_of(sources.w));
  let ranks = as_vector(first + vec4u(0u, 1u, 2u, 3u) - starts);
  let count = fitting(first, min(total, params.ranks_room));
  if count == 4u {
    output_ranks_write_vector(first, ranks);
  } else {
    output_ranks_write_partial_vector(first, ranks, count);
  }
#endif
}

fn store_values(first: u32, sources: vec4u, total: u32) {
#if HAS_OUTPUT_VALUES
  let count = fitting(first, min(total, params.values_room));
#if VALUES_ARE_SHORT
  let values = array(values_read(sources.x), values_read(sources.y), values_read(sources.z), values_read(sources.w));
  if count == 4u {
    output_values_write_vector(first, values);
  } else {
    output_values_write_partial_vector(first, values, count);
  }
#else
  for (var k = 0u; k < count; k++) {
    for (var w = 0u; w < VALUES_WORDS; w++) { output_values_store_word(first + k, w, values_load_word(sources[k], w)); }
  }
#endif
#endif
}

fn run(tile: u32) {
  var total = 0u;
  if source_count != 0u { total = ends_load(source_count - 1u); }
  if (tile == 0u) & (thread == 0u) { output_count_store(0u, total); }
  let first = tile * TILE;
  if (source_count == 0u) | (first >= work.count) { return; }

  let cuts = cuts_of(tile);
  for (var row = 0u; row < ITEMS; row++) { // unroll
    mark(row * THREADS + thread, cuts.x);
  }
  workgroupBarrier();
  let sources = vec2u(cuts.x, max(cuts.x, cuts.y));
  total = min(total, work.count);
  if first >= total {
    // The tile has no outputs, but not provably in every thread, so it cannot leave before a barrier.
  } else if sources.y - sources.x <= MOST_MARKING {
    mark_from_sources(first, sources);
  } else {
    mark_by_searches(first, sources);
  }
  workgroupBarrier();
  scan_marks();

  for (var row = 0u; row < VECTORS; row++) { // unroll
    let place = (row * THREADS + thread) * 4u;
    let own = vec4u(mark_at(place), mark_at(place + 1u), mark_at(place + 2u), mark_at(place + 3u));
    store_sources(first + place, own, total);
    store_ranks(first + place, own, total);
    store_values(first + place, own, total);
  }
}
