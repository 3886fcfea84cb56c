#include <algorithm>
#include <bit>

#include "primitives/binning.hpp"
#include "primitives/implementation.hpp"
#include "primitives/visit.hpp"

namespace upsweep::core {
namespace {

void plan_histogram(Planner& planner, const BinRule& rule, const HistogramArgs& args,
                    const CheckedCall& call) {
  const Extent& count = call.count();
  const Array input = call[args.input];
  const Array output = call[args.output];
  const BinRule::Checked bins = rule.check(planner, call, args.bins, args.wgsl);
  if (!planner.ok()) return;

  const Planner::Scope scope{planner, "histogram"};
  if (!args.accumulate) plan_fill(planner, "clear", output, {bins.count});
  const Policy& policy = planner.policy();
  const std::uint32_t room =
      std::min(planner.target().device().max_workgroup_bytes / 4, policy.most_histogram_counters);
  const bool caches = bins.count > room;
  // A cache has an owner beside each counter.
  const std::uint32_t counters = caches ? policy.histogram_counters / 2
                                 : bins.count > policy.histogram_counters
                                     ? room
                                     : policy.histogram_counters;
  const std::uint32_t threads = planner.threads(
      count.capacity > policy.long_histogram ? policy.streaming_threads : policy.histogram_threads);
  Launch launch{"kernels/histogram", threads};
  bins.attach(launch);
  const std::uint32_t chunk = add_visit(planner, launch, input);
  const bool is_quick =
      !caches && counters < room && launch.shader.choice("value/bin") == "estimate";
  launch.flag("CACHES", caches)
      .flag("HAS_QUICK_VISIT", is_quick)
      .constant("COUNTERS", counters + (is_quick ? 1 : 0))
      .atomic("output", output)
      .param("copies", std::bit_floor(std::clamp(counters / bins.count, 1U, policy.banks)))
      .param("first_index", args.first_index);
  planner.dispatch("count", std::move(launch), visiting_grid(planner, count, chunk, threads));
}

} // namespace

Result<Implementation> implement(const HistogramDescriptor& d) {
  const auto rule = BinRule::create(d.type, d.binning, d.close_last, d.function, d.wgsl);
  if (!rule) return rule.error();
  return planned_by<HistogramArgs>(
      [rule = *rule](Planner& planner, const HistogramArgs& args, const CheckedCall& call) {
        plan_histogram(planner, rule, args, call);
      },
      rule->snippets());
}

} // namespace upsweep::core
