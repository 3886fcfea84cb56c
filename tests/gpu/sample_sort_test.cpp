// The sample sort on keys of every shape, and each way out of it.

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "gpu/sort_case.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Keys = std::vector<std::uint64_t>;

// Packs of 512 keys take two levels from 16,385 keys on.
constexpr std::uint32_t one_level = 15'001;
constexpr std::uint32_t two_levels = 60'001;

ContextOptions sample_options(std::uint32_t bad_sample = 0) {
  ContextOptions options = base_options();
  for (const Workload workload : {Workload::sort_keys, Workload::sort_pairs, Workload::sort_wide}) {
    options.routes.push_back({workload, 30, Algorithm::sample, 128, 5, device().facts().software});
  }
  options.thresholds = {{"pack_threads", 128}, {"pack_items", 4}, {"streaming_threads", 128}};
  options.testing.bad_sample = bad_sample;
  return options;
}

// With OneSweep's pass taken away, a sort is right only if it did not fall back.
Context without_fallback(std::uint32_t bad_sample = 0) {
  ContextOptions options = sample_options(bad_sample);
  options.testing.shaders["sort/pass.wgsl"] = "fn run(group: u32) {}";
  return make_context(options);
}

template <class Draw> Keys drawn(std::uint32_t n, Draw draw) {
  std::mt19937_64 random{n};
  Keys keys(n);
  for (std::uint32_t i = 0; i < n; ++i) keys[i] = draw(random(), i);
  return keys;
}

// Clusters at every scale, whose keys often differ only in their lowest bits.
Keys clustered(std::uint32_t n) {
  return drawn(n, [](std::uint64_t r, auto) { return r & 0x8301'0008'0000'4107; });
}

std::vector<Keys> shapes(std::uint32_t n) {
  using Word = std::uint64_t;
  return {
      drawn(n, [](Word r, auto) { return r; }),
      drawn(n, [](Word r, auto) { return r >> (r % 64); }),
      drawn(n, [](Word r, auto) { return r % 10 == 0 ? r : (Word{5} << 50U) + r % 100'000; }),
      drawn(n, [](Word r, auto) { return r % 900 * 0x9e37'79b9'0000'0000 + (r >> 58U); }),
      drawn(n, [](Word r, auto) { return r % 3 == 0   ? r
                                         : r % 3 == 1 ? 0
                                                      : ~Word{0}; }),
      drawn(n, [](Word, Word i) { return i * i; }),
      drawn(n, [](Word, Word i) { return ~(i / 700) << 20U; }),
      drawn(n, [](Word, Word i) { return (i % 8 << 60U) + i; }),
      drawn(n, [](Word, auto) { return Word{42}; }),
      drawn(n, [n](Word r, auto) { return r % (n / 30) * 0x9e37'79b9'7f4a'7c15; }),
      drawn(n, [](Word r, auto) { return r % 2'000 * 0x1'0000'0000 + 0xffff'fffd + (r >> 61U); }),
      // Two fields, of which the lower has a narrow range that does not start at zero.
      drawn(n, [](Word r, auto) { return (r % 300 << 32U) + 0x3ffff000 + (r >> 40U >> (r % 19)); }),
      clustered(n),
  };
}

TEST(SampleSort, SparesFxcItsLongestKernels) {
  ContextOptions options = sample_options();
  options.thresholds.push_back({"spares_fxc", 1});
  const Guarded doubles{clustered(one_level)};
  const auto sort = ok(make_context(options).sort({f64}));
  EXPECT_EQ(ok(sort.bind({.keys = doubles, .count = one_level})).method().algorithm,
            Algorithm::onesweep);
  options.testing.shaders["sort/pass.wgsl"] = "fn run(group: u32) {}";
  check_sort(make_context(options), {{u64, u32}, clustered(two_levels), true});
}

TEST(SampleSortMatrix, ClusteredKeys) {
  check_sort(without_fallback(), {{u64, u32}, clustered(20'000), true});
}

TEST(SampleSort, NoShapeOfKeysFallsBack) {
  const Context context = without_fallback();
  for (const std::uint32_t n : {one_level, two_levels}) {
    for (const Keys& keys : shapes(n)) check_sort(context, {{u64, u32}, keys, true});
  }
}

TEST(SampleSort, EveryForm) {
  const Context context = without_fallback();
  using enum SortOutput;
  const Keys skewed = shapes(two_levels)[1];
  check_sort(context, {{i64, {}, keys, Order::descending}, skewed, false, {}, 1});
  check_sort(context, {{u64, {}, indices}, skewed, false, BitRange{3, 48}});
  check_sort(context, {{u64, Payload{12}}, clustered(two_levels), true});
  check_sort(context, {{f32, {}, keys_and_indices}, random_bits(two_levels, 0xff80'0103), true});
  // Zeros, infinities and NaNs of both signs.
  check_sort(context, {{f64}, drawn(two_levels, [](std::uint64_t r, auto) {
                         return r & (r % 3 == 0 ? 0x8000'0000'0000'0002 : 0xfff0'0000'0000'0010);
                       })});
}

TEST(SampleSort, AnyGpuCount) {
  const Context context = without_fallback();
  for (const std::uint32_t count : {0U, 1U, 512U, 513U, 3'000U, 41'000U, two_levels})
    check_sort(context, {{u64, u32}, clustered(two_levels), true, {}, 0, count});
}

TEST(SampleSort, ABadSampleFallsBack) {
  for (const auto& [n, level] : {std::pair{one_level, 1U}, {two_levels, 1U}, {two_levels, 2U}}) {
    const SortCase test{{u64, u32}, clustered(n)};
    const Guarded keys{test.keys};
    const Guarded values{iota(n)};
    run(without_fallback(level).sort(test.descriptor), {keys, values, n});
    EXPECT_NE(values.read<std::uint32_t>(), expected_order(test, n));

    const Context context = make_context(sample_options(level));
    check_sort(context, test);
    check_sort(context, {{u64, u32}, test.keys, true, BitRange{0, 37}, 0, n - 5});
  }
  const Context context = make_context(sample_options(2));
  check_sort(context, {{u64, {}, SortOutput::indices}, clustered(two_levels)});
  check_sort(context, {{u64, {}, SortOutput::keys_and_indices}, clustered(two_levels), true});
}

TEST(SampleSort, KeysOfTwoDigitsAreLeftToOneSweep) {
  ContextOptions options = sample_options();
  options.thresholds.push_back({"long_sort_tiles", 2});
  const Context whole = make_context(options);
  options.testing.shaders["sort/sample/split.wgsl"] = "fn run(group: u32) {}";
  const Keys keys = random_bits(two_levels, 0xff00'0000'ff00);
  check_sort(make_context(options), {{u64, u32}, keys});
  check_sort(whole, {{u64, u32}, keys, true});
  check_sort(whole, {{u64, {}, SortOutput::keys_and_indices}, keys, true});
}

TEST(SampleSort, TheFinishOutlastsBadSamples) {
  check_sort(without_fallback(3), {{u64, u32}, clustered(two_levels), true});
}

TEST(SampleSort, UnstableRankingFallsBack) {
  ContextOptions options = sample_options();
  for (Route& route : options.routes) route.exact_ranking = false;
  options.testing.reverse_ranking = true;
  const Context context = make_context(options);
  for (const std::uint32_t n : {one_level, two_levels}) {
    check_sort(context, {{u64, u32}, clustered(n), true});
    check_sort(context, {{u64}, clustered(n), true});
  }
}

} // namespace
} // namespace upsweep::test
