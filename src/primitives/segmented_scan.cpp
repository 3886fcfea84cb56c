// Segmented scan, segmented reduce and reduce by key: one scan, under a monoid that heads reset.

#include "primitives/copy.hpp"
#include "primitives/key_order.hpp"
#include "primitives/scan.hpp"
#include "primitives/segments.hpp"
#include "upsweep/runs.hpp"

namespace upsweep {
namespace core {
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

class SegmentedScanProgram final : public FoldProgram<SegmentedScanArgs> {
public:
  SegmentedScanProgram(Algebra algebra, bool exclusive)
      : FoldProgram(std::move(algebra)), exclusive_(exclusive) {}

  void plan(Planner& planner, const SegmentedScanArgs& args) const override {
    const std::uint32_t bytes = algebra().value_bytes;
    const Extent count = planner.count(args.count, {{args.input, algebra().stored_bytes}});
    Fold fold = read(planner, "input", args.input, count, args.wgsl);
    const SegmentList segments = check_segments(planner, args.segments, count);
    const Array output = planner.output("output", args.output, bytes, count.capacity, fold.input);
    if (!planner.ok()) return;

    const Planner::Scope scope{planner, "segmented scan"};
    fold.heads = heads_from(plan_heads(planner, segments, count));
    plan_scan(planner, fold, {output, {}, exclusive_});
  }

private:
  bool exclusive_;
};

class SegmentedReduceProgram final : public FoldProgram<SegmentedReduceArgs> {
public:
  using FoldProgram::FoldProgram;

  void plan(Planner& planner, const SegmentedReduceArgs& args) const override {
    const std::uint32_t bytes = algebra().value_bytes;
    const Extent count = planner.count(args.count, {{args.input, algebra().stored_bytes}});
    Fold fold = read(planner, "input", args.input, count, args.wgsl);
    const SegmentList segments = check_segments(planner, args.segments, count);
    const Array output = planner.output("output", args.output, bytes, segments.count.capacity);
    if (!planner.ok()) return;

    const Planner::Scope scope{planner, "segmented reduce"};
    fold.heads = heads_from(plan_heads(planner, segments, count));
    if (!segments.offsets) return plan_scan(planner, fold, totals_into(output, false));

    const Array ends = planner.scratch(bytes, count.capacity);
    plan_scan(planner, fold, totals_into(ends, true));
    Launch totals{"kernels/segment_totals", planner.threads()};
    totals.with(algebra().shader)
        .read("offsets", segments.offsets)
        .read("elements", planner.value_of(count))
        .read("ends", ends, 1)
        .write("output", output, 1);
    fold.user.attach(totals);
    planner.dispatch("totals", std::move(totals), {segments.count, planner.threads()});
  }
};

class ReduceByKeyProgram final : public FoldProgram<ReduceByKeyArgs> {
public:
  ReduceByKeyProgram(Algebra algebra, Type key) : FoldProgram(std::move(algebra)), key_(key) {}

  void plan(Planner& planner, const ReduceByKeyArgs& args) const override {
    const std::uint32_t key_bytes = size_of(key_);
    const std::uint32_t bytes = algebra().value_bytes;
    const Extent count =
        planner.count(args.count, {{args.keys, key_bytes}, {args.values, algebra().stored_bytes}});
    const std::uint32_t n = count.capacity;
    Array keys = planner.input("keys", args.keys, key_bytes, n);
    Fold fold = read(planner, "values", args.values, count, args.wgsl);
    const Array output_keys =
        planner.bounded_output("output_keys", args.output_keys, key_bytes, n, keys);
    const Array output =
        planner.bounded_output("output_values", args.output_values, bytes, n, fold.input);
    const Array output_count = planner.optional_output("output_count", args.output_count, 4, 1);
    if (!planner.ok()) return;

    const Planner::Scope scope{planner, "reduce by key"};
    keys = copy_if_in_place(planner, keys, output_keys, count);
    fold.input = copy_if_in_place(planner, fold.input, output, count);
    fold.heads = [&](Launch& launch) {
      whole_key(key_).attach(launch.choose("tile/heads", "keys").read("keys", keys, 1));
    };
    if (output_count) plan_fill(planner, "clear count", output_count, {1});
    plan_scan(planner, fold, totals_into(output, false, output_keys, output_count));
  }

private:
  Type key_;
};

} // namespace
} // namespace core

ProgramResult<SegmentedScanArgs> make_program(const core::Target& /*target*/,
                                              const SegmentedScanDescriptor& d) {
  return core::make_fold_program<core::SegmentedScanProgram>(d, true, d.exclusive);
}

ProgramResult<SegmentedReduceArgs> make_program(const core::Target& /*target*/,
                                                const SegmentedReduceDescriptor& d) {
  return core::make_fold_program<core::SegmentedReduceProgram>(d, true);
}

ProgramResult<ReduceByKeyArgs> make_program(const core::Target& /*target*/,
                                            const ReduceByKeyDescriptor& d) {
  if (const Status valid = core::check_type("key", d.key); !valid) return valid.error();
  return core::make_fold_program<core::ReduceByKeyProgram>(d, true, d.key);
}

} // namespace upsweep
