// The end of a segmented reduction of `work.count` tiles. A segment that started before a tile and
// ended in it is `unfinished`: its output lacks what earlier tiles hold of it, which is the segmented
// scan of their `totals`.
//
// With the port `offsets`, it also writes the identity for each empty segment.

#include "workgroup/scan.wgsl"

// A workgroup finishes so many tiles, and its other threads take as many before them. Few segments
// start earlier still.
const OWN_TILES = THREADS / 2u;

#if HAS_TOTALS
var<workgroup> asked_further: atomic<u32>;
var<workgroup> looks_further: u32;

fn fold_tiles_before(end: u32) -> Sum {
  let share = (end + THREADS - 1u) / THREADS;
  var sum = empty_sum();
  for (var tile = thread * share; tile < min((thread + 1u) * share, end); tile++) {
    sum = join(sum, sum_unpack(totals_read(tile)));
  }
  return workgroup_scan(sum).total;
}

fn finish_segments(group: u32) {
  let tile = group * OWN_TILES + thread - OWN_TILES;
  var segment = 0xffffffffu;
  var own = empty_sum();
  if tile < work.count {
    if thread >= OWN_TILES { segment = unfinished_load(tile); }
    own = sum_unpack(totals_read(tile));
  }
  var rest = identity();
  if segment != 0xffffffffu { rest = value_unpack(output_read(segment)); }
  if thread == 0u { atomicStore(&asked_further, 0u); }
  var carry = workgroup_scan(own).before;

  if (segment != 0xffffffffu) & (carry.heads == 0u) & (group > 1u) { atomicStore(&asked_further, 1u); }
  workgroupBarrier();
  if thread == 0u { looks_further = atomicLoad(&asked_further); }
  if workgroupUniformLoad(&looks_further) != 0u { carry = join(fold_tiles_before((group - 1u) * OWN_TILES), carry); }
  if segment != 0xffffffffu { output_write(segment, value_pack(combine(carry.value, rest))); }
}
#else
fn finish_segments(group: u32) {}
#endif

fn fill_empty_segments(group: u32) {
#if HAS_OFFSETS
  // The last workgroups start first, as they may have no tiles.
  for (var first = (work.groups - 1u - group) * THREADS * ROWS + thread; first < segment_count; first += work.groups * THREADS * ROWS) {
    var bounds = array<vec2u, ROWS>();
    for (var row = 0u; row < ROWS; row++) { // unroll
      let segment = min(first + row * THREADS, segment_count - 1u);
      bounds[row] = vec2u(offsets_load(segment), offsets_load(segment + 1u));
    }
    for (var row = 0u; row < ROWS; row++) { // unroll
      let segment = first + row * THREADS;
      if (segment < segment_count) & (bounds[row].x >= min(bounds[row].y, element_count)) {
        output_write(segment, value_pack(identity()));
      }
    }
  }
#endif
}

fn run(group: u32) {
  if group * OWN_TILES < work.count { finish_segments(group); }
  fill_empty_segments(group);
}
