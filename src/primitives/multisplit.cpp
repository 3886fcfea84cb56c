// A multisplit is a radix sort on the bucket's number: one pass for up to 256 buckets.

#include "primitives/multisplit.hpp"

#include <bit>

#include "primitives/binning.hpp"
#include "primitives/sort.hpp"
#include "primitives/visit.hpp"
#include "upsweep/multisplit.hpp"

namespace upsweep {
namespace core {
namespace {

class MultisplitProgram final : public Program<MultisplitArgs> {
public:
  MultisplitProgram(BinRule rule, const MultisplitDescriptor& d)
      : rule_(std::move(rule)), layout_{rule_.sample_bytes(), d.value.bytes, d.output} {}

  void plan_check(Planner& planner) const override { rule_.plan_check(planner); }

  void plan(Planner& planner, const MultisplitArgs& args) const override {
    SortJob job = check_streams(planner, layout_, args);
    const BinRule::Checked bins = rule_.check(planner, args.bins, args.wgsl);
    const Array offsets =
        planner.optional_output("output_offsets", args.output_offsets, 4, bins.count + 1);
    if (!planner.ok()) return;

    const Planner::Scope scope{planner, "multisplit"};
    if (rule_.binning() == Binning::bit_field) {
      job.key = bins.field;
      plan_sort(planner, job);
    } else {
      job = sort_by_bucket(planner, job, bins, static_cast<bool>(offsets));
    }
    if (!offsets) return;
    const SortStream& keys = job.keys;
    plan_bucket_offsets(planner, job.key, keys.out ? keys.out : keys.in,
                        keys.out ? Array{} : job.values.out, job.count, offsets);
  }

private:
  // Each stream is sorted as the values of the buckets' numbers. Returns the last sort.
  static SortJob sort_by_bucket(Planner& planner, const SortJob& streams,
                                const BinRule::Checked& bins, bool needs_offsets) {
    const Array buckets = planner.scratch(4, streams.count.capacity);
    Launch launch{"kernels/assign_bins", planner.threads()};
    bins.attach(launch);
    const std::uint32_t chunk = add_visit(planner, launch, streams.keys.in);
    planner.dispatch("assign", launch.write("output", buckets), {streams.count, chunk});

    const auto bits = static_cast<std::uint32_t>(std::bit_width(bins.count - 1));
    SortJob job{{Type::u32, Order::ascending, {0, bits}}, streams.count, {buckets}, streams.keys};
    if (streams.values.out) {
      if (streams.keys.out) plan_sort(planner, job);
      job.values = streams.values;
    }
    // Offsets are found among the sorted buckets, or through indices.
    if (needs_offsets && job.values.in) job.keys.out = planner.scratch(4, streams.count.capacity);
    plan_sort(planner, job);
    return job;
  }

  BinRule rule_;
  SortLayout layout_;
};

} // namespace

void plan_bucket_offsets(Planner& planner, const KeyOrder& field, const Array& keys,
                         const Array& order, const Extent& count, const Array& output,
                         const Array& late_passes) {
  const Policy& policy = planner.policy();
  Launch launch{"kernels/bucket_offsets", least_threads};
  field.attach(launch);
  launch
      .constant("PROBES", output.length - 1 <= policy.few_buckets ? policy.probes_for_few_buckets
                                                                  : policy.probes_for_many_buckets)
      .read("keys", keys, 1)
      .read("order", order)
      .read("late_passes", late_passes)
      .write("output", output)
      .param("buckets", output.length - 1);
  const std::uint32_t groups = ceil_div(output.length, least_threads);
  planner.dispatch("bucket offsets", std::move(launch), {count, 1, groups, groups});
}

} // namespace core

ProgramResult<MultisplitArgs> make_program(const core::Target& /*target*/,
                                           const MultisplitDescriptor& d) {
  if (const Status valid = core::check_sort_descriptor(d.key, d.value, d.output); !valid)
    return valid.error();
  auto rule = core::BinRule::create(d.key, d.binning, false, d.function, d.wgsl);
  if (!rule) return rule.error();
  return {std::make_shared<const core::MultisplitProgram>(std::move(*rule), d)};
}

} // namespace upsweep
