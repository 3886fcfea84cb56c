// A thread for each query searches the `key_count` keys, or its segment of them.

#include "search/query.wgsl"
#include "value/partition_point.wgsl"

fn is_before(index: u32) -> bool { return passes(keys_read(index)); }

#if SEGMENTED
fn segment_of(index: u32) -> u32 {
#if HAS_QUERY_SEGMENTS
  return query_segments_load(index);
#else
  return index / params.queries_per_segment;
#endif
}

fn keys_for(index: u32) -> vec2u {
  let segment = segment_of(index);
  if segment >= segment_count { return vec2u(key_count); }
#if HAS_OFFSETS
  let ends = vec2u(offsets_load(segment), offsets_load(segment + 1u));
#else
  let ends = vec2u(segment, segment + 1u) * params.row_length;
#endif
  return min(vec2u(ends.x, max(ends.x, ends.y)), vec2u(key_count));
}
#else
fn keys_for(index: u32) -> vec2u { return vec2u(0u, key_count); }
#endif

fn run(group: u32) {
  let index = group * THREADS + thread;
  if index >= work.count { return; }
  query = queries_read(index);
  let ends = keys_for(index);
  output_store(index, partition_point(ends.x, ends.y) - select(0u, ends.x, WITHIN_SEGMENT));
}
