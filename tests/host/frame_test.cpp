// What a frame loop uses: readbacks that do not wait, and labels for profilers.

#include <string>

#include "support.hpp"
#include "upsweep/host/readback.hpp"
#include "webgpu/runtime.hpp"

namespace {
std::string debug_groups; // NOLINT(cert-err58-cpp)
}

// WebGPU shows debug groups only to a profiler, so these stand in for the shared library's.
void wgpuComputePassEncoderPushDebugGroup(WGPUComputePassEncoder /*pass*/, WGPUStringView label) {
  debug_groups += "(" + upsweep::webgpu::to_string(label);
}
void wgpuComputePassEncoderPopDebugGroup(WGPUComputePassEncoder /*pass*/) { debug_groups += ")"; }

namespace upsweep::host::test {
namespace {

Result<Readback> start(const Device& device, const View& from, std::uint64_t bytes) {
  return Readback::start(device.instance(), device.handle(), from, bytes);
}

TEST(Readback, GivesTheBytesAsTheyWereWhenItStarted) {
  const Device device = shared_device();
  const auto before = random_bits<std::uint16_t>(1000);
  const DeviceBuffer buffer = must(device.upload(before));
  const Readback part = must(start(device, buffer.view(6), 10));
  const Readback nothing = must(start(device, buffer, 0));
  must(start(device, buffer, 2000)); // Dropped on its way.
  must(device.write(buffer, std::vector<std::uint16_t>(1000)));
  while (!part.done() || !nothing.done()) std::this_thread::yield();
  EXPECT_TRUE(same(must(part.elements<std::uint16_t>()), {&before[3], &before[8]}));
  EXPECT_EQ(must(part.bytes()).size(), 10U);
  EXPECT_TRUE(must(nothing.bytes()).empty());
  must(device.wait());
}

TEST(Readback, RefusesWhatItCannotCopy) {
  const Device device = shared_device();
  const DeviceBuffer buffer = must(device.buffer(16));
  EXPECT_TRUE(refused(start(device, buffer, 17), "too few"));
  EXPECT_TRUE(refused(Readback::start(device.instance(), nullptr, buffer, 4), "null"));
  const DeviceBuffer closed = must(device.buffer(16, WGPUBufferUsage_Storage));
  EXPECT_TRUE(refused(start(device, closed, 4), "usage", ErrorCode::device));
  wgpuBufferDestroy(buffer);
  EXPECT_TRUE(refused(start(device, buffer, 4), "destroyed"));
  must(device.wait());
}

TEST(Labels, EachKernelIsADebugGroup) {
  const Device device = shared_device();
  const DeviceBuffer words = must(device.buffer(64));
  const DeviceBuffer total = must(device.buffer(4));
  const BoundCall call =
      must(must(device.context().reduce()).bind({words, total, GpuCount{words}}));
  std::string expected;
  for (const std::string& label : call.labels()) expected += "(" + label + ")";
  debug_groups.clear();
  must(device.submit(call));
  EXPECT_EQ(debug_groups, expected);
  EXPECT_NE(expected.find("(reduce"), std::string::npos) << expected;
}

} // namespace
} // namespace upsweep::host::test
