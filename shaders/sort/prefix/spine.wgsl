// A tile's buckets go where `spine` says: every tile's counts in digit-major order, scanned.
//
// Each file of this folder defines these steps. Thread d takes them for digit d.
//
//     prepare_prefix(span)             needs a barrier before `finish_prefix`
//     publish_count(span, count)       as soon as the count is known
//     start_prefix(span, reads_ahead)  if there is other work to hide a read behind
//     finish_prefix(span, bucket, is_last, read_ahead)     sets the destination, and then a barrier

#include "sort/parts/scatter.wgsl"
#include "sort/parts/span.wgsl"

fn prepare_prefix(span: Span) {}
fn publish_count(span: Span, count: u32) {}
fn start_prefix(span: Span, reads_ahead: bool) {}

fn finish_prefix(span: Span, bucket: Bucket, is_last: bool, read_ahead: bool) {
  if thread < RADIX { set_destination(bucket, spine_load(thread * work.groups + span.tile)); }
  workgroupBarrier();
}
