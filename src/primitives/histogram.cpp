#include "primitives/histogram.hpp"

#include <algorithm>
#include <bit>

#include "primitives/algebra.hpp"
#include "primitives/binning.hpp"
#include "primitives/buckets.hpp"
#include "primitives/copy.hpp"
#include "primitives/implementation.hpp"
#include "primitives/scatter_reduce.hpp"
#include "primitives/visit.hpp"

namespace upsweep::core {
namespace {

// Returns false, and plans nothing, if that would not pay or not fit the device.
bool plan_by_buckets(Planner& planner, const HistogramJob& job) {
  const Policy& policy = planner.policy();
  if (job.count.capacity < policy.split_histogram) return false;
  Buckets buckets{planner,
                  job.output.length,
                  job.count,
                  {false, policy.histogram_split_threads, policy.words_in_flight,
                   policy.histogram_bucket_rows}};
  Launch split{"buckets/split_samples", buckets.split_threads()};
  job.binning(split.read("input", job.input, 1).param("first_index", job.first_index));
  if (!buckets.serve(split, 1)) return false;

  const Array totals = planner.scratch(4, buckets.size());
  plan_fill(planner, "clear totals", totals, {buckets.size()});
  buckets.plan_split(planner, split.with(word_sum().shader).atomic("output", job.output), totals);
  buckets.plan_walk(planner, "count buckets",
                    buckets.walk_launch("buckets/count").atomic("output", job.output));
  return true;
}

} // namespace

void plan_histogram(Planner& planner, const HistogramJob& job) {
  const Planner::Scope scope{planner, "histogram"};
  const std::uint32_t bins = job.output.length;
  if (!job.accumulates) plan_fill(planner, "clear", job.output, {bins});
  const Policy& policy = planner.policy();
  const std::uint32_t room =
      std::min(planner.target().device().max_workgroup_bytes / 4, policy.most_histogram_counters);
  const bool caches = bins > room * policy.histogram_passes;
  if (caches && plan_by_buckets(planner, job)) return;

  const bool is_long = job.count.capacity > policy.long_histogram;
  const std::uint32_t threads =
      planner.threads(is_long ? policy.streaming_threads : policy.histogram_threads);
  Launch launch{"kernels/histogram", threads};
  job.binning(launch);
  const std::uint32_t chunk = add_visit(planner, launch, job.input);
  const std::string_view rule = launch.shader.choice("value/bin");
  const bool by_values = job.input.bytes == 1 && bins <= room && rule != "function";
  const std::uint32_t passes = caches ? 1 : ceil_div(bins, room);
  const bool has_spare = !by_values && bins <= passes * (room - 1);
  const std::uint32_t spare = has_spare ? 1 : 0;
  const std::uint32_t usual = std::min(policy.histogram_counters, room - spare);
  // A cache has an owner beside each counter.
  const std::uint32_t counters = caches ? usual / 2 : bins > usual ? room - spare : usual;
  launch.flag("CACHES", caches)
      .flag("BY_VALUES", by_values)
      .flag("HAS_SPARE", has_spare)
      .flag("ONE_WINDOW", passes == 1)
      .flag("HAS_QUICK_VISIT", has_spare && rule == "estimate")
      .constant("COUNTERS", counters + spare)
      .param("copies", std::bit_floor(std::clamp(counters / bins, 1U, policy.banks)))
      .param("first_index", job.first_index);
  const std::uint32_t window = caches ? bins : room - spare;
  for (std::uint32_t first = 0; first < bins; first += window) {
    const Array output = job.output.slice(first, std::min(window, bins - first));
    planner.dispatch("count",
                     Launch{launch}
                         .atomic("output", output)
                         .param("first_bin", first)
                         .param("window", output.length),
                     visiting_grid(planner, job.count, chunk, threads));
  }
}

Result<Implementation> implement(const HistogramDescriptor& d) {
  const auto rule = BinRule::create(d.type, d.binning, d.close_last, d.function, d.wgsl);
  if (!rule) return rule.error();
  if (d.weight) return implement_weighted(d, *rule);
  if (d.op != Op::add)
    return Error{ErrorCode::invalid_argument, "op: needs a `weight` to apply to"};
  return planned_by<HistogramArgs>(
      [rule = *rule](Planner& planner, const HistogramArgs& args, const CheckedCall& call) {
        const BinRule::Checked bins = rule.check(planner, call, args.bins, args.wgsl);
        if (!planner.ok()) return;
        plan_histogram(planner, {call[args.input], call[args.output], call.count(), bins.attach,
                                 args.accumulate, args.first_index});
      },
      rule->snippets());
}

} // namespace upsweep::core
