// The end of a segmented reduction, with a thread for each of `work.count` tiles. A segment that
// started before a tile and ended in it is `unfinished`: its output lacks what earlier tiles hold of
// it, which is the segmented scan of their `totals`.
//
// With the port `offsets`, it also writes the identity for each empty segment.

#include "workgroup/scan.wgsl"

fn finish_segments(group: u32) {
#if HAS_TOTALS
  let tile = group * THREADS + thread;
  var segment = 0xffffffffu;
  var own = empty_sum();
  if tile < work.count {
    segment = unfinished_load(tile);
    own = sum_unpack(totals_read(tile));
  }
  // Tiles are few enough for each workgroup to fold the totals of all earlier workgroups.
  var earlier = empty_sum();
  for (var i = 0u; i < group; i++) { earlier = join(earlier, sum_unpack(totals_read(thread * group + i))); }
  let before = workgroup_scan(earlier).total;
  workgroupBarrier();
  let carry = join(before, workgroup_scan(own).before).value;
  if segment != 0xffffffffu {
    output_write(segment, value_pack(combine(carry, value_unpack(output_read(segment)))));
  }
#endif
}

fn fill_empty_segments(group: u32) {
#if HAS_OFFSETS
  for (var first = group * THREADS * ROWS + thread; first < segment_count; first += work.groups * THREADS * ROWS) {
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
  if group * THREADS < work.count { finish_segments(group); }
  fill_empty_segments(group);
}
