// Which policy a device gets, from the facts that each runtime really reports.

#include "core/planning.hpp"

namespace upsweep::test {
namespace {

TEST(Routing, FollowsWhatRuntimesReport) {
  using enum Algorithm;
  const struct {
    const char* runtime;
    AdapterFacts facts;
    std::uint32_t workgroup_bytes;
    Algorithm scan;
    Algorithm sort;
    bool subgroups = false;
  } devices[] = {
      {"Chrome on a Mac", {"apple", "metal-3"}, 32768, single_pass, reduce_then_scan},
      {"Safari", {"apple", "apple", "apple"}, 32768, single_pass, reduce_then_scan},
      {"wgpu on a Mac", {"", "", "Apple M1"}, 32768, single_pass, reduce_then_scan},
      {"Firefox", {}, 32768, single_pass, reduce_then_scan},
      {"Firefox on NVIDIA's Vulkan", {}, 49152, single_pass, onesweep},
      {"Firefox on software", {.software = true}, 49152, hierarchical, reduce_then_scan},
      {"Chrome on Direct3D", {"nvidia", "ampere"}, 32768, single_pass, onesweep, true},
      {"The same with FXC", {"nvidia", "ampere"}, 32768, single_pass, reduce_then_scan},
      {"Babylon.js in Chrome", {"nvidia", "ampere"}, 16384, single_pass, onesweep},
      {"wgpu with FXC", {.vendor_id = 0x10de, .fxc = true}, 16384, single_pass, reduce_then_scan},
      {"wgpu on Vulkan", {"NVIDIA", "", "RTX", 0x10de}, 49152, single_pass, onesweep},
      {"Chrome on Intel", {"intel", "xe-lpg"}, 49152, single_pass, reduce_then_scan},
      {"Chrome on Exynos", {"samsung", "rdna-2"}, 32768, single_pass, reduce_then_scan},
      {"Chrome on Mali", {"arm", "valhall"}, 32768, single_pass, four_bit},
      {"Chrome on PowerVR", {"img-tec"}, 16384, hierarchical, four_bit},
      {"Chrome on Adreno", {"qualcomm", "adreno-7xx"}, 32768, hierarchical, reduce_then_scan},
  };
  constexpr std::uint32_t n = 1U << 24U;
  for (const auto& [runtime, facts, bytes, scan, sort, subgroups] : devices) {
    SCOPED_TRACE(runtime);
    const Target target{{.subgroups = subgroups, .max_workgroup_bytes = bytes}, {.adapter = facts}};
    EXPECT_EQ(ok(plan(ScanDescriptor{}, {a, b, n}, target)).method.algorithm, scan);
    EXPECT_EQ(ok(plan(ScanDescriptor{}, {a, b, 1U << 16U}, target)).method.algorithm, hierarchical);
    EXPECT_EQ(ok(plan(SortDescriptor{}, {a, {}, n / 4}, target)).method.algorithm, sort);
  }
}

} // namespace
} // namespace upsweep::test
