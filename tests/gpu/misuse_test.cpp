// What only a device can refuse. Each is an error, after which the Context still works.

#include <algorithm>
#include <thread>

#include "core/text.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"
#include "upsweep/host/benchmark.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
using webgpu::Handle;

class Misuse : public testing::Test {
protected:
  void TearDown() override {
    const Guarded words{Words{1, 2, 3}};
    ok(device().submit(ok(scan.bind({words, words, 3}))));
    EXPECT_EQ(words.read<std::uint32_t>(), (Words{1, 3, 6}));
  }

  static Handle<WGPUBuffer> raw_buffer(WGPUBufferUsage usage) {
    const WGPUBufferDescriptor descriptor{.usage = usage, .size = 16};
    return Handle{wgpuDeviceCreateBuffer(device().handle(), &descriptor)};
  }

  // wgpu-native refuses to bind what Dawn, like a browser, only refuses to submit.
  static Status submit([[maybe_unused]] const host::Device& on, const Result<BoundCall>& call) {
#ifndef UPSWEEP_WGPU_NATIVE
    if (call) return on.submit(*call);
#endif
    return call ? Status{} : call.error();
  }

  const Scan scan = ok(defaults().scan({}));
  const host::DeviceBuffer good = ok(device().buffer(16));
};

TEST_F(Misuse, WrongUsageShortAndOverlappingBuffers) {
  const Handle readback = raw_buffer(WGPUBufferUsage_MapRead);
  EXPECT_TRUE(refused(scan.bind({good, readback.get(), 4}), "output: the buffer lacks the usage"));
  EXPECT_TRUE(refused(scan.bind({good, good, 5}), "input: has room for 4"));
  EXPECT_TRUE(refused(scan.bind({good, good.view(4), 3}), "overlap input"));
  EXPECT_TRUE(refused(scan.record(WGPUCommandEncoder{}, {good, good, 4}), "encoder: is null"));
}

TEST_F(Misuse, EmptyBuffersHoldNoElements) {
  const WGPUBufferDescriptor descriptor{.usage = WGPUBufferUsage_Storage};
  const Handle empty{wgpuDeviceCreateBuffer(device().handle(), &descriptor)};
  const Guarded total = Guarded::poisoned(4);
  ok(device().submit(ok(scan.bind({empty.get(), empty.get(), 0, 7U, total}))));
  EXPECT_EQ(total.read<std::uint32_t>(), Words{7});
}

TEST_F(Misuse, ABufferThatFailedToBeCreated) {
  webgpu::ErrorScope scope{device().instance(), device().handle()};
  const Handle invalid =
      raw_buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_MapRead | WGPUBufferUsage_MapWrite);
  ASSERT_FALSE(scope.finish());
  EXPECT_TRUE(refused(scan.bind({invalid.get(), good, 4}), "invalid"));
}

// wgpu-native answers at once, and Dawn when it is polled.
TEST_F(Misuse, AContextThatNeverWaitsReportsEachErrorOnce) {
  std::vector<Error> errors;
  const Context gpu{device().instance(), device().handle(), base_options(),
                    [&](const Error& error) { errors.push_back(error); }};
  const SelectDescriptor wrong{.predicate = "return x > misspelt;"};
  const auto created = gpu.select(wrong);
  EXPECT_TRUE(errors.empty());
  if (!created) errors.push_back(created.error());

  const Guarded words{Words{1, 2, 3}};
  ok(device().submit(ok(ok(gpu.scan({})).bind({words, words, 3}))));
  EXPECT_EQ(words.read<std::uint32_t>(), (Words{1, 3, 6}));
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_EQ(errors[0].code, ErrorCode::shader);
  EXPECT_TRUE(errors[0].message.starts_with("predicate")) << errors[0].message;
  EXPECT_TRUE(refused(gpu.select(wrong), "misspelt"));
  EXPECT_TRUE(refused(defaults().select(wrong), "misspelt"));
}

TEST_F(Misuse, ABufferDestroyedBeforeOrAfterBinding) {
  const auto doomed = ok(device().buffer(16));
  const BoundCall call = ok(scan.bind({doomed, good, 4}));
  wgpuBufferDestroy(doomed);
  EXPECT_TRUE(refused(submit(device(), scan.bind({doomed, good, 4})), "destroyed"));
  EXPECT_TRUE(refused(device().submit(call), "destroyed"));
  EXPECT_TRUE(refused(host::benchmark(device(), call), "destroyed"));
  EXPECT_TRUE(refused(device().write(doomed, Words{1}), "destroyed"));
  EXPECT_TRUE(refused(device().write(doomed, Bytes(3)), "destroyed"));
  EXPECT_TRUE(refused(device().read<std::uint32_t>(doomed, 1), "destroyed"));
}

TEST_F(Misuse, WhatBelongsToAnotherDevice) {
  const auto other = ok(host::Device::open());
  const auto foreign = ok(other.buffer(16));
  EXPECT_TRUE(refused(scan.bind({foreign, good, 4}), "evice"));
  EXPECT_TRUE(refused(device().read<std::uint32_t>(foreign, 1), "evice"));
  EXPECT_TRUE(refused(other.submit(ok(scan.bind({good, good, 4}))), "evice"));

  const Workspace workspace;
  ok(scan.bind({good, good, GpuCount{good}}, workspace));
  EXPECT_TRUE(refused(ok(other.context().scan({})).bind({foreign, foreign, 4}, workspace),
                      "workspace: holds buffers of another device"));
}

TEST_F(Misuse, BadWgsl) {
  const std::string bodies[] = {"return x +;",
                                "return 1.5;",
                                "return x; /* never closed",
                                "return x; // \xff\xc3\n \xe2\x82 \xf0",
                                "return \xc3",
                                std::string{"return x;\0}", 11},
                                "return " + std::string(50'000, '(') + "x" +
                                    std::string(50'000, ')') + ";",
                                "return " + std::string(50'000, '~') + "x;"};
  for (const std::string& body : bodies) {
    const auto created = defaults().scan({.transform = {.body = body}});
    ASSERT_FALSE(created) << body.substr(0, 40);
    EXPECT_EQ(created.error().code, ErrorCode::shader);
  }
}

TEST_F(Misuse, WgslThatWouldCrashACompiler) {
  const auto create = [](const std::string& body, const std::string& declarations = "") {
    return defaults().scan({.transform = {.body = body}, .wgsl = {declarations}});
  };
  const auto repeated = [](const char* text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
  };
  EXPECT_TRUE(create("return x" + repeated(" + x", 500) + ";"));
  EXPECT_TRUE(create(repeated("if x == 1u { return 1u; } else ", 100) + "{}\nreturn x;"));
  EXPECT_TRUE(refused(create("return x" + repeated(" + min(x, i)", 20'000) + ";"), "chained"));
  EXPECT_TRUE(refused(create(repeated("if true { _ = x; } else ", 20'000) + "{}"), "chained"));

  const std::string takes_pointer = "fn get(p: ptr<function, u32>) -> u32 { return *p; }";
  EXPECT_TRUE(create("var y = vec2u(x); var z = x & y.x; return get(&z);", takes_pointer));
  for (const char* call : {"return get(&a[x]);", "let p = &(a)[0]; return get(p);"}) {
    EXPECT_TRUE(refused(create(core::cat("var a = array<u32, 2>();\n", call), takes_pointer),
                        "transform.body, line 2: where functions take pointers"));
  }
}

TEST_F(Misuse, ALostDevice) {
  const auto doomed = ok(host::Device::open());
  const auto words = ok(doomed.buffer(16));
  const Scan compiled = ok(doomed.context().scan({}));
  const BoundCall call = ok(compiled.bind({words, words, 4}));
  wgpuDeviceDestroy(doomed.handle());
  EXPECT_TRUE(refused(submit(doomed, compiled.bind({words, words, 4})), "lost"));
  EXPECT_TRUE(refused(
      submit(doomed, ok(doomed.context().sort({})).bind({.keys = words, .count = 4})), "lost"));
  EXPECT_TRUE(refused(doomed.submit(call), "lost"));
}

TEST(Threads, RecordOneBoundCallAtOnce) {
  constexpr std::uint32_t threads = 4;
  constexpr std::uint32_t repeats = 50;
  const Guarded zero{Words{0}};
  const Guarded counter{Words{0}};
  const BoundCall call =
      ok(ok(defaults().histogram({u32, Binning::bit_field})).bind({zero, counter, 1, {1}, true}));
  std::vector<Handle<WGPUCommandBuffer>> recorded(threads);
  {
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (auto& commands : recorded) {
      workers.emplace_back([&commands, call, gpu = device().handle()] {
        const Handle encoder{wgpuDeviceCreateCommandEncoder(gpu, nullptr)};
        for (std::uint32_t i = 0; i < repeats; ++i) call.record(encoder.get());
        commands = Handle{wgpuCommandEncoderFinish(encoder, nullptr)};
      });
    }
  }
  for (WGPUCommandBuffer commands : recorded) wgpuQueueSubmit(device().queue(), 1, &commands);
  EXPECT_EQ(counter.read<std::uint32_t>(), Words{threads * repeats});
}

TEST(Threads, EachUsesADeviceOfItsOwn) {
  const Words keys = random_integers<std::uint32_t>(500);
  Words expected = keys;
  std::ranges::sort(expected);
  const auto work = [&] {
    const auto own = ok(host::Device::open());
    for (int round = 0; round < 50; ++round) EXPECT_TRUE(same(ok(own.sort(keys)), expected));
  };
  const std::jthread first{work};
  const std::jthread second{work};
}

} // namespace
} // namespace upsweep::test
