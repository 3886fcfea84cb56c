// That a small GPU count is cheap in a large capacity, told from the plans and not from a clock.

#include "core/planner.hpp"
#include "support/expect.hpp"
#include "verify/case.hpp"

namespace upsweep::verify {
namespace {

template <class Descriptor>
std::uint64_t groups_that_ignore_the_count(const core::Target& target, Use<Descriptor> use) {
  constexpr std::uint32_t capacity = 1U << 24U;
  use.args.count = GpuCount{placeholder(9), 0, capacity};
  core::Planner planner{target, max_count};
  test::ok(make_program(target, use.descriptor))->plan(planner, use.args);
  std::uint64_t groups = 0;
  for (const core::Dispatch& dispatch : test::ok(planner.finish()).dispatches) {
    if (!dispatch.indirect) groups += std::uint64_t{dispatch.groups_x} * dispatch.groups_y;
  }
  return groups;
}

TEST(Cost, FollowsAGpuCountAndNotItsCapacity) {
  Buffer a = placeholder(0);
  Buffer b = placeholder(1);
  const Segments rows{.row_length = 1000};
  const AnyUse uses[] = {
      Use<CopyDescriptor>{{}, {a, b}},
      Use<HistogramDescriptor>{{}, {a, b, {}, {256, 0, 1}}},
      Use<MultisplitDescriptor>{{}, {.keys = a, .bins = {256}}},
      Use<ReduceDescriptor>{{}, {a, b}},
      Use<ReduceByKeyDescriptor>{{}, {a, b, {}, a, b}},
      Use<RunLengthDescriptor>{{}, {a, {}, a, b}},
      Use<ScanDescriptor>{{}, {a, b}},
      Use<SegmentedScanDescriptor>{{}, {a, b, {}, rows}},
      Use<SegmentedSortDescriptor>{{}, {a, {}, {}, rows}},
      Use<SelectDescriptor>{{}, {.input = a, .flags = b, .output = a}},
      Use<ShuffleDescriptor>{{}, {a, b}},
      Use<SortDescriptor>{{u32, u32}, {a, b}},
      Use<TopKDescriptor>{{}, {a, {}, 10, 0, b}},
  };
  for (const char* vendor : {"nvidia", "arm", ""}) {
    const core::Target target{{}, {.adapter = AdapterFacts{.vendor = vendor}}};
    for (const AnyUse& any : uses) {
      const auto groups = [&](const auto& use) {
        return groups_that_ignore_the_count(target, use);
      };
      // The capacity is at least 1,024 tiles.
      EXPECT_LE(std::visit(groups, any), 64U) << primitive_names[any.index()] << " on " << vendor;
    }
  }
}

} // namespace
} // namespace upsweep::verify
