// Segmented scan, segmented reduce and reduce by key: one scan, under a monoid that heads reset.

#include "primitives/copy.hpp"
#include "primitives/implementation.hpp"
#include "primitives/key_order.hpp"
#include "primitives/scan.hpp"
#include "primitives/segments.hpp"

namespace upsweep::core {
namespace {

Attachment heads_from(const Array& bitmap) {
  return [bitmap](Launch& launch) { launch.choose("tile/heads", "bitmap").read("heads", bitmap); };
}

// Keeps only each segment's total: where its last element is, or else packed.
ScanOutput totals_into(const Array& output, bool by_element, const Array& keys = {},
                       const Array& count = {}) {
  return {.sink = [=](Launch& launch) {
    launch.flag("BY_ELEMENT", by_element)
        .write_bounded("output", output, 1)
        .write_bounded("output_keys", keys, 1)
        .write("output_count", count);
  }};
}

void plan_segmented_reduce(Planner& planner, const SegmentedReduceArgs& args,
                           const CheckedCall& call, Fold fold) {
  const Planner::Scope scope{planner, "segmented reduce"};
  const SegmentList segments = segments_of(call, args.segments);
  const Array output = call[args.output];
  fold.heads = heads_from(plan_heads(planner, segments, fold.count));
  if (!segments.offsets) return plan_scan(planner, fold, totals_into(output, false));

  const Array ends = planner.scratch(output.bytes, fold.count.capacity);
  plan_scan(planner, fold, totals_into(ends, true));
  Launch totals{"kernels/segment_totals", planner.threads()};
  totals.with(fold.algebra.shader)
      .read("offsets", segments.offsets)
      .read("elements", planner.value_of(fold.count))
      .read("ends", ends, 1)
      .write("output", output, 1);
  fold.user.attach(totals);
  planner.dispatch("totals", std::move(totals), {segments.count, planner.threads()});
}

} // namespace

Result<Implementation> implement(const SegmentedScanDescriptor& d) {
  return implement_fold(d, &SegmentedScanArgs::input, true,
                        [exclusive = d.exclusive](Planner& planner, const SegmentedScanArgs& args,
                                                  const CheckedCall& call, Fold fold) {
                          const Planner::Scope scope{planner, "segmented scan"};
                          fold.heads = heads_from(
                              plan_heads(planner, segments_of(call, args.segments), fold.count));
                          plan_scan(planner, fold, {call[args.output], {}, exclusive});
                        });
}

Result<Implementation> implement(const SegmentedReduceDescriptor& d) {
  return implement_fold(d, &SegmentedReduceArgs::input, true, plan_segmented_reduce);
}

Result<Implementation> implement(const ReduceByKeyDescriptor& d) {
  return implement_fold(
      d, &ReduceByKeyArgs::values, true,
      [key = whole_key(d.key)](Planner& planner, const ReduceByKeyArgs& args,
                               const CheckedCall& call, Fold fold) {
        const Planner::Scope scope{planner, "reduce by key"};
        const Array output_keys = call[args.output_keys];
        const Array output = call[args.output_values];
        const Array output_count = call[args.output_count];
        const Array keys = copy_if_in_place(planner, call[args.keys], output_keys, fold.count);
        fold.input = copy_if_in_place(planner, fold.input, output, fold.count);
        fold.heads = [&](Launch& launch) {
          key.attach(launch.choose("tile/heads", "keys").read("keys", keys, 1));
        };
        if (output_count) plan_fill(planner, "clear count", output_count, {1});
        plan_scan(planner, fold, totals_into(output, false, output_keys, output_count));
      });
}

} // namespace upsweep::core
