#include "upsweep/histogram.hpp"

#include <algorithm>
#include <bit>

#include "primitives/binning.hpp"
#include "primitives/visit.hpp"

namespace upsweep {
namespace core {
namespace {

class HistogramProgram final : public Program<HistogramArgs> {
public:
  explicit HistogramProgram(BinRule rule) : rule_(std::move(rule)) {}

  void plan_check(Planner& planner) const override { rule_.plan_check(planner); }

  void plan(Planner& planner, const HistogramArgs& args) const override {
    const Extent count = planner.count(args.count, {{args.input, rule_.sample_bytes()}});
    const Array input = planner.input("input", args.input, rule_.sample_bytes(), count.capacity);
    const BinRule::Checked bins = rule_.check(planner, args.bins, args.wgsl);
    const Array output = planner.output("output", args.output, 4, bins.count);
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
    const std::uint32_t threads =
        planner.threads(count.capacity > policy.long_histogram ? policy.streaming_threads
                                                               : policy.histogram_threads);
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

private:
  BinRule rule_;
};

} // namespace
} // namespace core

ProgramResult<HistogramArgs> make_program(const core::Target& /*target*/,
                                          const HistogramDescriptor& d) {
  auto rule = core::BinRule::create(d.type, d.binning, d.close_last, d.function, d.wgsl);
  if (!rule) return rule.error();
  return {std::make_shared<const core::HistogramProgram>(std::move(*rule))};
}

} // namespace upsweep
