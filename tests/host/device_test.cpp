#include <cctype>

#include "support.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::host::test {
namespace {

using Words = std::vector<std::uint32_t>;

TEST(Device, OpensTheFirstAdapterListed) {
  const auto listed = adapters();
  ASSERT_FALSE(listed.empty());
  EXPECT_EQ(shared_device().facts().device, listed.front().facts.device);
  EXPECT_EQ(shared_device().limits().maxStorageBufferBindingSize, listed.front().max_binding_size);
  EXPECT_TRUE(std::ranges::is_partitioned(listed, [](auto& a) { return a.kind != "software"; }));
}

TEST(Device, FindsAnAdapterByPartOfItsNameInEitherCase) {
  const std::string name = shared_device().facts().device;
  std::string part = name.substr(1);
  for (char& c : part) c = static_cast<char>(std::toupper(c));
  EXPECT_EQ(must(Device::open({.adapter = part})).facts().device, name);
  EXPECT_TRUE(refused(Device::open({.adapter = "abacus"}), name, ErrorCode::device));
}

TEST(Device, TakesLowerLimitsAndNoSubgroups) {
  const Device plain = must(Device::open({.subgroups = false, .limits = Limits::defaults}));
  EXPECT_FALSE(plain.context().subgroups());
  EXPECT_EQ(plain.limits().maxComputeWorkgroupStorageSize, 16384U);
  EXPECT_EQ(plain.limits().maxComputeInvocationsPerWorkgroup, 256U);
  // Dawn grants the defaults to a device that asks for less.
#ifdef UPSWEEP_WGPU_NATIVE
  const Device small = must(Device::open({.limits = Limits::compatibility}));
  EXPECT_EQ(small.limits().maxComputeInvocationsPerWorkgroup, 128U);
#endif
}

TEST(Device, SharesBuffersWithASecondContext) {
  const Device first = shared_device();
  const Device second = must(first.with_context({.subgroups = false}));
  EXPECT_FALSE(second.context().subgroups());
  const auto buffer = must(first.upload(Words{1, 2, 3}));
  EXPECT_EQ(must(second.read<std::uint32_t>(buffer, 3)), (Words{1, 2, 3}));
  EXPECT_FALSE(first.with_context({.profile = "not a profile"}));
}

TEST(Transfer, MovesAnyNumberOfBytes) {
  const Device device = shared_device();
  // The largest takes three pieces of staging, so both of its buffers are used again.
  for (const std::size_t size : {0, 1, 3, 4, 65536, 65537, (17 << 20) + 2, 5}) {
    const auto data = random_bits<std::uint8_t>(size);
    const auto buffer = must(device.upload(data));
    EXPECT_EQ(buffer.size(), size);
    EXPECT_TRUE(same(must(device.read<std::uint8_t>(buffer, size)), data)) << size;
    if (size < 3) continue;
    EXPECT_TRUE(same(must(device.read<std::uint8_t>(buffer.view(3), size - 3)),
                     {data.begin() + 3, data.end()}))
        << size;
  }
}

TEST(Transfer, WritesOnlyTheWordsItIsGiven) {
  const Device device = shared_device();
  const auto buffer = must(device.upload(Words(4, ~0U)));
  must(device.write(buffer.view(4), std::vector<std::uint8_t>{1, 0, 0, 0, 2}));
  EXPECT_EQ(must(device.read<std::uint32_t>(buffer, 4)), (Words{~0U, 1, 2, ~0U}));
}

TEST(Transfer, RefusesBadViewsAndStaysUsable) {
  const Device device = shared_device();
  const auto buffer = must(device.upload(Words{1, 2}));
  EXPECT_TRUE(refused(device.write({}, Words{1}), "no buffer"));
  EXPECT_TRUE(refused(device.write(buffer, Words{1, 2, 3}), "holds 8 bytes"));
  EXPECT_TRUE(refused(device.write(buffer.view(2), Words{1}), "multiple of 4"));
  EXPECT_TRUE(refused(device.write(buffer.view().strided(8), Words{1}), "strided"));
  EXPECT_TRUE(refused(device.read<std::uint32_t>(buffer.view(0, 4), 2), "holds 4 bytes"));
  EXPECT_TRUE(refused(device.read<std::uint32_t>(buffer.view(400), 1), "holds 0 bytes"));
  EXPECT_TRUE(refused(device.read<std::uint32_t>(buffer, whole), "too few"));

  const auto sealed = must(device.buffer(8, WGPUBufferUsage_Storage));
  EXPECT_TRUE(refused(device.write(sealed, Words{1}), "", ErrorCode::device));
  EXPECT_TRUE(refused(device.write(sealed, std::vector<char>{1}), "", ErrorCode::device));
  EXPECT_TRUE(refused(device.read<std::uint32_t>(sealed, 1), "", ErrorCode::device));
  must(device.write(buffer, std::vector<char>{7}));
  EXPECT_EQ(must(device.read<std::uint32_t>(buffer, 2)), (Words{7, 2}));
}

TEST(Device, RefusesABufferPastItsLimit) {
  EXPECT_TRUE(refused(shared_device().buffer(whole), "limit", ErrorCode::limit_exceeded));
}

TEST(Submit, SubmitsNothingOfCommandsThatFail) {
  const Device device = shared_device();
  const auto buffer = must(device.upload(Words{1, 2}));
  const auto invalid = [&](WGPUCommandEncoder encoder) {
    wgpuCommandEncoderClearBuffer(encoder, buffer, 0, 4);
    wgpuCommandEncoderClearBuffer(encoder, buffer, 4, 400);
  };
  EXPECT_TRUE(refused(device.submit(invalid), "", ErrorCode::device));
  const auto given_up = [&](WGPUCommandEncoder encoder) -> Status {
    wgpuCommandEncoderClearBuffer(encoder, buffer, 0, 4);
    return Error{ErrorCode::unsupported, "gave up"};
  };
  EXPECT_TRUE(refused(device.submit(given_up), "gave up", ErrorCode::unsupported));
  must(device.submit([&](auto encoder) { wgpuCommandEncoderClearBuffer(encoder, buffer, 4, 4); }));
  must(device.wait());
  EXPECT_EQ(must(device.read<std::uint32_t>(buffer, 2)), (Words{1, 0}));
}

void make_invalid_buffer(WGPUDevice device) {
  const WGPUBufferDescriptor without_usage{.size = 4};
  wgpuBufferRelease(wgpuDeviceCreateBuffer(device, &without_usage));
}

TEST(Device, ReportsAnUncapturedErrorOnce) {
  const Device device = shared_device();
  make_invalid_buffer(device.handle());
  EXPECT_TRUE(refused(device.wait(), "an earlier WebGPU call failed", ErrorCode::device));
  EXPECT_TRUE(device.status());
}

TEST(Device, AnInterruptEndsACallAndLeavesTheDeviceUsable) {
  const Device device = must(Device::open());
  Words keys{3, 1, 2};
  device.set_interrupt([] { return true; });
  EXPECT_TRUE(refused(sort(device, {}, {.keys = keys, .output_keys = keys}), "interrupted",
                      ErrorCode::device));
  device.set_interrupt({});
  EXPECT_EQ(must(device.sort(keys)), (Words{1, 2, 3}));
}

TEST(Device, ReportsItsLossOnEveryCall) {
  const Device device = must(Device::open());
  const auto buffer = must(device.upload(Words{1, 2}));
  wgpuDeviceDestroy(device.handle());
  EXPECT_TRUE(refused(device.buffer(4), "lost", ErrorCode::device));
  EXPECT_TRUE(refused(device.read<std::uint32_t>(buffer, 2), "lost", ErrorCode::device));
  EXPECT_TRUE(refused(device.submit([](WGPUCommandEncoder) {}), "lost", ErrorCode::device));
  EXPECT_TRUE(refused(device.wait(), "lost", ErrorCode::device));
  EXPECT_FALSE(device.sort(Words{2, 1}));
}

} // namespace
} // namespace upsweep::host::test
