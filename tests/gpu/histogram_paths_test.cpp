// Histograms of narrow samples, and of more bins than workgroup memory holds.

#include <algorithm>
#include <functional>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;

template <class I> void check_narrow(int low, int high, std::uint32_t bins, std::uint32_t shift) {
  SCOPED_TRACE(testing::Message() << bins << " bins from " << low << " to " << high);
  const auto samples = random_integers<I>(100'003);
  Words expected(bins);
  for (const I x : samples) {
    if (x >= low && x < high)
      ++expected[static_cast<std::size_t>(std::int64_t{x - low} * bins / (high - low))];
  }
  const Guarded out = Guarded::poisoned(std::size_t{bins} * 4);
  run(defaults().histogram({type_of<I>}),
      {Guarded{samples, shift}, out, samples.size(), {bins, low, high}});
  EXPECT_TRUE(same(out.read<std::uint32_t>(), expected));
}

TEST(HistogramMatrix, NarrowSamples) {
  check_narrow<std::uint8_t>(0, 256, 256, 0);
  check_narrow<std::int8_t>(-100, 99, 3, 5);
  check_narrow<std::uint8_t>(3, 200, 4000, 2);
  check_narrow<std::uint16_t>(0, 65536, 1024, 6);
  check_narrow<std::int16_t>(-30000, 30001, 100, 0);
}

const Context& splitting() {
  static const Context context = [] {
    ContextOptions options = base_options();
    options.thresholds = {{"split_histogram", 0},
                          {"histogram_split_threads", 128},
                          {"histogram_bucket_threads", 128},
                          {"resident_threads", 1024}};
    return make_context(options);
  }();
  return context;
}

// Adds to counts of 7. Samples from `bins` on are outside.
void check_buckets(const Words& samples, std::uint32_t bins, std::uint32_t count, bool on_gpu) {
  SCOPED_TRACE(testing::Message() << count << " samples in " << bins << " bins");
  Words expected(bins, 7);
  for (std::uint32_t i = 0; i < count; ++i) {
    if (samples[i] < bins) ++expected[samples[i]];
  }
  const Guarded in{samples, 4};
  const Guarded out{Words(bins, 7)};
  const TestCount n{count, on_gpu ? std::optional{static_cast<std::uint32_t>(samples.size())}
                                  : std::nullopt};
  const auto call = ok(ok(splitting().histogram({u32})).bind({in, out, n, {bins, 0, bins}, true}));
  ok(device().submit(call));
  EXPECT_TRUE(same(out.read<std::uint32_t>(), expected));
}

TEST(HistogramMatrix, ManyBinsAreCountedInPassesOrByBuckets) {
  constexpr std::uint32_t n = 300'001; // More tiles than a workgroup lists at once.
  for (const std::uint32_t bins : {13'001U, 25'001U, 600'000U}) {
    Words samples = random_integers<std::uint32_t>(n);
    for (std::uint32_t& x : samples) x %= bins + 100;
    check_buckets(samples, bins, n, false);
    for (const std::uint32_t count : {0U, 3U, 5000U}) check_buckets(samples, bins, count, true);

    // One bucket takes several workgroups, and then its runs fill whole tiles.
    for (std::uint32_t& x : samples) x = x % 3 == 0 ? x : bins - 1 - x % 5 / 3;
    check_buckets(samples, bins, n, false);
    std::ranges::sort(samples);
    check_buckets(samples, bins, n, false);
  }
}

} // namespace
} // namespace upsweep::test
