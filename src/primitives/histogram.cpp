#include "upsweep/histogram.hpp"

#include <algorithm>
#include <bit>

#include "primitives/binning.hpp"
#include "primitives/visit.hpp"

namespace upsweep {
namespace core {
namespace {

// The 16 KiB that every device has. More would leave a core fewer workgroups.
constexpr std::uint32_t usual_counters = 4096;
constexpr std::uint32_t most_counters = 12288;
constexpr std::uint32_t banks = 32;
// Past so many samples, even the largest workgroups fill a large GPU.
constexpr std::uint32_t long_input = 1U << 22U;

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
    const std::uint32_t room =
        std::min(planner.target().device().max_workgroup_bytes / 4, most_counters);
    const bool caches = bins.count > room;
    const std::uint32_t counters = caches                        ? usual_counters / 2
                                   : bins.count > usual_counters ? room
                                                                 : usual_counters;
    const std::uint32_t threads = planner.threads(count.capacity > long_input ? 1024 : 512);
    Launch launch{"histogram", threads};
    bins.attach(launch);
    const std::uint32_t chunk = add_visit(launch, threads, input);
    const bool glances = !caches && counters < room && launch.shader.has_flag("ESTIMATES");
    launch.flag("CACHES", caches)
        .flag("GLANCES", glances)
        .constant("COUNTERS", counters + (glances ? 1 : 0))
        .atomic("output", output)
        .param("copies", std::bit_floor(std::clamp(counters / bins.count, 1U, banks)))
        .param("first_index", args.first_index);
    planner.dispatch("count", std::move(launch), visiting_grid(count, chunk, threads));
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
