#include "upsweep/host/benchmark.hpp"

#include <limits>
#include <numeric>

#include "support.hpp"

namespace upsweep::host::test {
namespace {

using namespace std::chrono_literals;

/// Takes the clock to ask for.
class Benchmark : public testing::TestWithParam<Clock> {
protected:
  const Device device = shared_device();
  const BenchmarkOptions quick{.warm_up = 0ms, .busy = 0ms, .min_trials = 3, .clock = GetParam()};
  const std::vector<std::uint32_t> input = random_bits<std::uint32_t>(5000);
  const DeviceBuffer data = must(device.upload(input));

  std::vector<std::uint32_t> read(const View& view) const {
    return must(device.read<std::uint32_t>(view, input.size()));
  }
  BoundCall scan_in_place() const {
    return must(must(device.context().scan({})).bind({data, data, input.size()}));
  }
};
INSTANTIATE_TEST_SUITE_P(EitherClock, Benchmark, testing::Values(Clock::gpu, Clock::cpu));

TEST_P(Benchmark, NamesItsClockAndEveryKernel) {
  const BoundCall call = scan_in_place();
  const Timing timing = must(benchmark(device, call, quick));
  EXPECT_EQ(timing.clock, device.has_timestamps() ? GetParam() : Clock::cpu);
  EXPECT_EQ(timing.trials, 3U);
  EXPECT_GT(call.labels().size(), 1U);
  EXPECT_TRUE(std::ranges::equal(timing.kernels, call.labels(), {}, &KernelTiming::label));

  BenchmarkOptions total_only = quick;
  total_only.kernels = false;
  EXPECT_TRUE(must(benchmark(device, call, total_only)).kernels.empty());
}

TEST_P(Benchmark, GivesEveryTrialTheSameInputAndLeavesIt) {
  // The total of a scan that was repeated on its own output would be another.
  const DeviceBuffer total = must(device.buffer(4));
  const BoundCall call =
      must(must(device.context().scan({}))
               .bind({.input = data, .output = data, .count = input.size(), .total = total}));
  must(benchmark(device, call, quick));
  EXPECT_EQ(must(device.read<std::uint32_t>(total, 1))[0], std::reduce(input.begin(), input.end()));
  EXPECT_TRUE(same(read(data), input));

  EXPECT_EQ(must(warm_up(device, call, quick)), 3U);
  EXPECT_TRUE(same(read(data), input));
}

TEST_P(Benchmark, RestoresBuffersThatHaveNoCopyUsage) {
  const DeviceBuffer bare = must(device.buffer(data.size(), WGPUBufferUsage_Storage));
  const Copy copy = must(device.context().copy());
  must(device.submit(must(copy.bind({data, bare, input.size()}))));
  const Sort sort = must(device.context().sort({}));
  must(benchmark(device, must(sort.bind({.keys = bare, .count = input.size()})), quick));

  const DeviceBuffer after = must(device.buffer(data.size()));
  must(device.submit(must(copy.bind({bare, after, input.size()}))));
  EXPECT_TRUE(same(read(after), input));
}

TEST_P(Benchmark, RestoresInterleavedAndNarrowElements) {
  const Sort pairs = must(device.context().sort({.key = u32, .value = u32}));
  const SortArgs interleaved{
      .keys = data.view(4).strided(12), .values = data.view(8).strided(12), .count = 500};
  must(benchmark(device, must(pairs.bind(interleaved)), quick));
  EXPECT_TRUE(same(read(data), input));

  const Sort bytes = must(device.context().sort({.key = u8}));
  must(benchmark(device, must(bytes.bind({.keys = data.view(3), .count = 502})), quick));
  EXPECT_TRUE(same(read(data), input));
}

TEST_P(Benchmark, TakesMoreTrialsThanOneQuerySetHolds) {
  BenchmarkOptions many = quick;
  many.min_trials = 2100;
  many.kernels = false;
  const DeviceBuffer one = must(device.buffer(4));
  const BoundCall call = must(must(device.context().copy()).bind({data, one, 1}));
  EXPECT_EQ(must(benchmark(device, call, many)).trials, 2100U);
}

TEST_P(Benchmark, TakesACallWithNothingToDo) {
  const BoundCall call = must(must(device.context().sort({})).bind({.keys = data, .count = 0}));
  EXPECT_EQ(must(benchmark(device, call, quick)).kernels.size(), call.labels().size());
}

TEST_P(Benchmark, GivesAnErrorIfTheInputNeverArrived) {
  const BoundCall call = scan_in_place();
  wgpuQueueWriteBuffer(device.queue(), data, 4, input.data(), data.size()); // Past the end.
  EXPECT_TRUE(refused(benchmark(device, call, quick), "failed", ErrorCode::device));
}

TEST_P(Benchmark, NeverTimesAKernelThatDidNotCompile) {
  ContextOptions options;
  options.testing.shaders["kernels/reduce.wgsl"] = "fn run(group: u32) { no_such_function(); }";
  Device broken = must(device.with_context(options));
  bool timed = false;
  broken.observe([&](const BoundCall& call) {
    timed = static_cast<bool>(benchmark(device, call, quick));
    return Status{};
  });
  const auto sum = broken.reduce(input);
  ASSERT_FALSE(sum);
  EXPECT_EQ(sum.error().code, ErrorCode::shader);
  EXPECT_FALSE(timed);
}

TEST_P(Benchmark, RefusesOptionsThatCannotBeMet) {
  const BoundCall call = scan_in_place();
  EXPECT_TRUE(refused(benchmark(device, call, {.min_trials = 0}), "min_trials"));
  EXPECT_TRUE(refused(warm_up(device, call, {.min_trials = 5000}), "min_trials"));
  const Microseconds endless{std::numeric_limits<double>::infinity()};
  EXPECT_TRUE(refused(benchmark(device, call, {.warm_up = endless}), "warm_up"));
}

TEST(Median, IsTheMiddleSample) {
  EXPECT_EQ(median({9us, 1us, 4us}), 4us);
  EXPECT_EQ(median({9us, 1us, 4us, 2us}), 4us);
  EXPECT_EQ(median({}), 0us);
}

} // namespace
} // namespace upsweep::host::test
