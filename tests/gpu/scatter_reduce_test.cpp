#include <bit>
#include <cmath>
#include <limits>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
using Floats = std::vector<float>;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float largest = std::numeric_limits<float>::max();

Words bits_of(const Floats& numbers) { return from_bytes<std::uint32_t>(to_bytes(numbers)); }

// Sums go by buckets at any count, unless so many percent of a sample are local.
Context with_buckets(std::uint32_t local_percent) {
  ContextOptions options = base_options();
  options.thresholds = {{"split_scatter", 1},
                        {"split_scatter_bins", 1},
                        {"split_bins_per_sample", 1024},
                        {"local_scatter", local_percent},
                        {"scatter_split_threads", 128},
                        {"histogram_bucket_threads", 128},
                        {"resident_threads", 1024}};
  return make_context(options);
}

const Context& by_buckets() {
  static const Context context = with_buckets(101);
  return context;
}

Words scattered(Op op, const Floats& values, const Words& indices, const Floats& before,
                const Context& context = defaults()) {
  const Guarded out{before};
  run(context.scatter_reduce({f32, op}), {Guarded{values}, Guarded{indices}, out, values.size()});
  return out.read<std::uint32_t>();
}

// Terms are whole numbers of a unit, so that an i64 holds their sum and its conversion rounds once.
TEST(ScatterReduceMatrix, FloatSumsAreRoundedOnce) {
  const std::vector<std::uint64_t> random = random_bits(30'000);
  for (const std::uint32_t bins : {1U, 37U, 20'000U}) {
    for (const int unit : {-149, -100, -31, 7, 70}) {
      Floats values;
      Words indices;
      std::vector<std::int64_t> sums(bins, 3);
      for (const std::uint64_t bits : random) {
        const std::int64_t term = (static_cast<std::int32_t>(bits) >> (8 + (bits >> 60U))) *
                                  (std::int64_t{1} << (bits >> 32U) % 24);
        values.push_back(std::ldexp(static_cast<float>(term), unit));
        indices.push_back((bits >> 40U) % bins);
        sums[indices.back()] += term;
      }
      Floats expected;
      for (const std::int64_t sum : sums)
        expected.push_back(std::ldexp(static_cast<float>(sum), unit));
      const Floats before(bins, std::ldexp(3.0F, unit));
      for (const Context* context : {&defaults(), &by_buckets()}) {
        EXPECT_TRUE(same(scattered(Op::add, values, indices, before, *context), bits_of(expected)))
            << bins << " bins of 2^" << unit << (context == &defaults() ? "" : ", by buckets");
      }
    }
  }
}

TEST(ScatterReduce, SumsSurviveCancellationAndKeepInfinities) {
  const std::vector<std::pair<Floats, float>> bins{
      {{largest, 1e-40F, largest, -largest, -largest}, 1e-40F},
      {{largest, largest}, infinity},
      {{-largest, -largest}, -infinity},
      {{0x1p24F, 1}, 0x1p24F},
      {{0x1p24F, 3}, 0x1p24F + 4},
      {{0x1p24F, 1, 0x1p-140F}, 0x1p24F + 2},
      {{-infinity, largest}, -infinity},
      {{infinity, -infinity}, nan},
      {{1, nan}, nan},
      {{}, 0}};
  Floats values;
  Words indices;
  Floats expected;
  for (const auto& [terms, sum] : bins) {
    values.insert(values.end(), terms.begin(), terms.end());
    indices.resize(values.size(), expected.size());
    expected.push_back(sum);
  }
  EXPECT_EQ(scattered(Op::add, values, indices, Floats(bins.size())), bits_of(expected));
  EXPECT_EQ(scattered(Op::add, values, indices, Floats(bins.size()), by_buckets()),
            bits_of(expected));
  EXPECT_EQ(scattered(Op::add, {1, -infinity}, {0, 1}, {infinity, infinity, -0.0F}),
            bits_of({infinity, nan, -0.0F}));
}

// The sample is every 2,343rd term. Those are small or zero, and the others overflow the limbs that
// it chooses, or miss them. Each call finds the sums of the one before in its scratch.
TEST(ScatterReduceMatrix, BucketsTakeTermsThatTheSampleMissed) {
  constexpr std::uint32_t n = 300'001; // More tiles than a workgroup lists at once.
  constexpr std::uint32_t bins = 40'001;
  const std::vector<std::uint64_t> random = random_bits(n);
  for (const std::uint32_t local_percent : {101U, 20U}) {
    const auto add = ok(with_buckets(local_percent).scatter_reduce({f32}));
    for (const auto& [sampled, unit] :
         {std::pair{0.0F, -140}, {2.0F, -16}, {0.0F, 30}, {1.0F, -60}}) {
      for (const std::uint32_t count : {n, n - 1, 5000U, 0U}) {
        Floats values;
        Words indices;
        std::vector<std::int64_t> sums(bins);
        for (std::uint32_t i = 0; i < n; ++i) {
          const bool is_sampled = i % (n / 128) == 0;
          const bool is_frequent = random[i] % 4 == 0 && unit == -16;
          const std::int64_t term =
              is_frequent ? 0xffffff : static_cast<std::int32_t>(random[i]) >> 8;
          values.push_back(is_sampled ? sampled : std::ldexp(static_cast<float>(term), unit));
          indices.push_back(is_sampled ? bins : is_frequent ? 7 : (random[i] >> 32U) % (bins + 9));
          if (i < count && indices[i] < bins) sums[indices[i]] += term;
        }
        Floats expected;
        for (const std::int64_t sum : sums)
          expected.push_back(std::ldexp(static_cast<float>(sum), unit));
        const Guarded in{values, 4};
        const Guarded at{indices};
        const Guarded out = Guarded::poisoned(std::size_t{bins} * 4);
        const TestCount on_gpu{count, n};
        ok(device().submit(ok(add.bind({in, at, out, on_gpu, true}))));
        EXPECT_TRUE(same(out.read<std::uint32_t>(), bits_of(expected)))
            << count << " terms of 2^" << unit << ", local from " << local_percent;
      }
    }
  }
}

TEST(ScatterReduce, ExtremesPropagateNanAndOrderZeros) {
  const Floats values{0.0F, -0.0F, -0.0F, 0.0F, -nan, 5, 1, -3, -2};
  const Words indices{0, 0, 1, 1, 2, 2, 3, 4, 4};
  EXPECT_EQ(scattered(Op::min, values, indices, {1, 1, 1, nan, 1}),
            bits_of({-0.0F, -0.0F, -nan, nan, -3}));
  EXPECT_EQ(scattered(Op::max, values, indices, {-9, -9, -9, nan, -9}),
            bits_of({0, 0, -nan, nan, -2}));
}

// A store just past the output would be dropped here, and not on every GPU.
TEST(ScatterReduce, SkipsTheIndexAfterTheLast) {
  ContextOptions options = base_options();
  options.testing.stray_accesses = true;
  const Context context = make_context(options);
  for (const auto& [op, expected] : {std::pair{Op::add, Words{4, 6}}, {Op::mul, Words{3, 5}}}) {
    const Guarded out{Words{1, 1}};
    run(context.scatter_reduce({u32, op}),
        {Guarded{Words{3, 7, 5}}, Guarded{Words{0, 2, 1}}, out, 3});
    EXPECT_EQ(out.read<std::uint32_t>(), expected);
  }
}

TEST(ScatterReduce, WeighsAHistogramByItsOp) {
  const Guarded samples{Floats{0.5F, 2.5F, 0.1F, nan, 7}};
  const Guarded weights{std::vector<double>{-1, 4, 1e-300, 100, 100}};
  const Guarded out = Guarded::poisoned(3 * sizeof(double));
  run(defaults().histogram({.weight = f64, .op = Op::max}),
      {.input = samples, .output = out, .count = 5, .bins = {3, 0, 3}, .weights = weights});
  EXPECT_EQ(out.read<double>(), (std::vector<double>{1e-300, -infinity, 4}));
  EXPECT_TRUE(refused(defaults().histogram({.op = Op::max}), "op: needs a `weight`"));
  EXPECT_TRUE(refused(defaults().scatter_reduce({.op = Op::argmin}), "op: cannot be argmin"));
}

TEST(ScatterReduce, ABinFunctionTakesNarrowWeights) {
  const Guarded samples{Words{4, 9, 8, 7}};
  const Guarded weights{std::vector<std::uint8_t>{200, 1, 100, 5}};
  const Guarded out = Guarded::poisoned(16);
  run(defaults().histogram({.type = u32,
                            .binning = Binning::function,
                            .function = {.body = "return x % 4u;"},
                            .weight = u8}),
      {.input = samples, .output = out, .count = 4, .bins = {4}, .weights = weights});
  EXPECT_EQ(out.read<std::uint32_t>(), (Words{300, 1, 0, 5}));
}

} // namespace
} // namespace upsweep::test
