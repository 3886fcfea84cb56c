// A multisplit is a radix sort on the bucket's number: one pass for up to 256 buckets.

#include "primitives/multisplit.hpp"

#include <bit>

#include "primitives/binning.hpp"
#include "primitives/implementation.hpp"
#include "primitives/sort.hpp"
#include "primitives/visit.hpp"

namespace upsweep::core {
namespace {

// Each stream is sorted as the values of the buckets' numbers. Returns the last sort.
SortJob sort_by_bucket(Planner& planner, const SortJob& streams, const BinRule::Checked& bins,
                       bool needs_offsets) {
  const Array buckets = planner.scratch(4, streams.count.capacity);
  Launch launch{"kernels/assign_bins", planner.threads()};
  bins.attach(launch);
  const std::uint32_t chunk = add_visit(planner, launch, streams.keys.in, false);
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

void plan_multisplit(Planner& planner, const BinRule& rule, const MultisplitArgs& args,
                     const CheckedCall& call) {
  SortJob job = sort_job(args, call);
  const Array offsets = call[args.output_offsets];
  const BinRule::Checked bins = rule.check(planner, call, args.bins, args.wgsl);
  if (!planner.ok()) return;

  const Planner::Scope scope{planner, "multisplit"};
  if (rule.binning() == Binning::bit_field) {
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

} // namespace

void plan_bucket_offsets(Planner& planner, const KeyOrder& field, const Array& keys,
                         const Array& order, const Extent& count, const Array& output,
                         const Array& schedule, std::uint32_t room) {
  const Policy& policy = planner.policy();
  Launch launch{"kernels/bucket_offsets", least_threads};
  field.attach(launch);
  launch
      .constant("PROBES", output.length - 1 <= policy.few_buckets ? policy.probes_for_few_buckets
                                                                  : policy.probes_for_many_buckets)
      .read("keys", keys, 1)
      .read("order", order)
      .atomic("schedule", schedule)
      .param("room", room)
      .write("output", output)
      .param("buckets", output.length - 1);
  const std::uint32_t groups = ceil_div(output.length, least_threads);
  planner.dispatch("bucket offsets", std::move(launch), {count, 1, groups, groups});
}

Result<Implementation> implement(const MultisplitDescriptor& d) {
  if (const Status valid = check_sorted_value(d.value, d.output); !valid) return valid.error();
  const auto rule = BinRule::create(d.key, d.binning, false, d.function, d.wgsl);
  if (!rule) return rule.error();
  return planned_by<MultisplitArgs>(
      [rule = *rule](Planner& planner, const MultisplitArgs& args, const CheckedCall& call) {
        plan_multisplit(planner, rule, args, call);
      },
      rule->snippets());
}

} // namespace upsweep::core
