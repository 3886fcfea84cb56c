// Which pipelines a device's Contexts share, and when they go, by wgpu-native's own count.

#include <string>

#include "support.hpp"
#include "webgpu/shared_pipelines.hpp"

#ifdef UPSWEEP_WGPU_NATIVE

namespace upsweep::host::test {
namespace {

std::size_t live_pipelines() {
  WGPUGlobalReport report{};
  wgpuGenerateReport(shared_device().instance(), &report);
  return report.hub.computePipelines.numKeptFromUser;
}

/// Compiles one kernel, which differs for each `number`.
Select compile(const Device& device, std::size_t number, const ContextOptions& options = {}) {
  const std::string predicate = "return x > " + std::to_string(number) + "u;";
  return must(must(device.with_context(options)).context().select({.predicate = predicate}));
}

TEST(Pipelines, AreSharedOnOneDeviceAndGoWithItsLastContext) {
  const std::size_t before = live_pipelines();
  {
    const Device device = must(Device::open());
    const Select first = compile(device, 0);
    const std::size_t each = live_pipelines() - before;
    ASSERT_GT(each, 0U);
    const Select again = compile(device, 0);
    EXPECT_EQ(live_pipelines(), before + each);
    const Select own = compile(device, 0, {.testing = {.own_pipelines = true}});
    EXPECT_EQ(live_pipelines(), before + 2 * each);
    const Select elsewhere = compile(must(Device::open()), 0);
    EXPECT_EQ(live_pipelines(), before + 3 * each);
  }
  EXPECT_EQ(live_pipelines(), before);
}

TEST(Pipelines, OfContextsThatHaveGoneAreBounded) {
  constexpr std::size_t capacity = webgpu::SharedPipelines::capacity;
  const std::size_t before = live_pipelines();
  const Device device = must(Device::open());
  for (std::size_t number = 0; number < capacity + 5; ++number) compile(device, number);
  EXPECT_EQ(live_pipelines(), before + capacity);
}

} // namespace
} // namespace upsweep::host::test

#endif
