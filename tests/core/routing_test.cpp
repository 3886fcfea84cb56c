// Which algorithm a call gets, from the vendor's policy, a profile and the caller.

#include "core/planning.hpp"

namespace upsweep::test {
namespace {

Method sort_method(const Target& target, std::uint32_t n, Algorithm forced = {}) {
  return ok(plan(SortDescriptor{.algorithm = forced}, {a, {}, n}, target)).method;
}

TEST(Routing, FollowsVendorAndSize) {
  using enum Algorithm;
  const std::uint32_t n = 1U << 23U;
  EXPECT_EQ(sort_method(h100, 1000).algorithm, one_workgroup);
  EXPECT_EQ(sort_method(h100, 60'000).algorithm, merge);
  const Target merging{h100_limits, {.routes = {{Workload::sort_keys, 30, merge, 256, 4}}}};
  EXPECT_EQ(sort_method(merging, 20 * 1024).algorithm, merge);
  EXPECT_EQ(sort_method(merging, n).algorithm, onesweep); // Too many tiles.
  EXPECT_EQ(sort_method(h100, n).algorithm, onesweep);
  EXPECT_EQ(sort_method({h100_limits, {}}, n).algorithm, onesweep);
  EXPECT_EQ(sort_method(plain, n).algorithm, reduce_then_scan);
  EXPECT_EQ(ok(plan(ScanDescriptor{}, {a, b, n + 1}, h100)).method.algorithm, single_pass);
  EXPECT_EQ(ok(plan(ScanDescriptor{}, {a, a, n + 1}, h100)).method.algorithm, hierarchical);
}

TEST(Routing, NarrowSelectsLookBackOnlyWithLongTiles) {
  const auto algorithm = [](Type type, const Target& target) {
    const SelectDescriptor select{.type = type, .predicate = "return i > 0u;"};
    const SelectArgs args{.input = a, .count = 1U << 24U, .output = b, .output_count = c};
    return ok(plan(select, args, target)).method.algorithm;
  };
  EXPECT_EQ(algorithm(u8, h100), Algorithm::single_pass);
  EXPECT_EQ(algorithm(f16, h100), Algorithm::hierarchical);
  EXPECT_EQ(algorithm(f16, plain), Algorithm::single_pass);
}

TEST(Routing, LongSortsKeepTheirAlgorithmsInDefaultLimits) {
  const Target least{{}, {.adapter = AdapterFacts{.vendor = "nvidia"}}};
  const auto algorithm = [](Type key, std::uint32_t n, const Target& target) {
    return ok(plan(SortDescriptor{key, u32}, {a, b, n}, target)).method.algorithm;
  };
  EXPECT_EQ(algorithm(u32, 1U << 24U, least), Algorithm::hybrid);
  EXPECT_EQ(algorithm(u64, 6'000'000, least), Algorithm::sample);
  EXPECT_EQ(algorithm(u64, 1U << 24U, least), Algorithm::hybrid);
  EXPECT_EQ(algorithm(u32, 1U << 28U, h100), Algorithm::hybrid);
  EXPECT_EQ(algorithm(u32, (1U << 28U) + 1, h100), Algorithm::onesweep);
}

TEST(Routing, PacksTakeMoreItemsWhereThreadsRunOut) {
  const auto algorithm = [](Type key, std::uint32_t n, std::uint32_t threads) {
    Capabilities limits = h100_limits;
    limits.max_threads = threads;
    const Target target{limits, {.adapter = AdapterFacts{.vendor = "nvidia"}}};
    return ok(plan(SortDescriptor{key, u32}, {a, b, n}, target)).method.algorithm;
  };
  EXPECT_EQ(algorithm(u64, 1U << 24U, 256), Algorithm::sample);
  EXPECT_EQ(algorithm(u32, 1U << 28U, 256), Algorithm::hybrid);
  EXPECT_EQ(algorithm(u64, 1U << 27U, 512), Algorithm::sample);
}

TEST(Routing, TheCallerComesFirstAndThenTheProfile) {
  using enum Algorithm;
  for (const Algorithm forced : {onesweep, reduce_then_scan, four_bit}) {
    EXPECT_EQ(sort_method(h100, 10, forced).algorithm, forced);
    EXPECT_EQ(sort_method(plain, 99'999, forced).algorithm, forced);
  }
  const AdapterFacts adapter{.vendor = "nvidia"};
  const Route measured{Workload::sort_keys, 16, four_bit};
  const Target target{h100_limits,
                      {adapter,
                       write_profile(adapter, {{measured}}),
                       {{Workload::sort_keys, 8, reduce_then_scan}}}};
  EXPECT_EQ(sort_method(target, 256).algorithm, reduce_then_scan);
  EXPECT_EQ(sort_method(target, 257).algorithm, four_bit);
  EXPECT_EQ(sort_method(target, 100'000).algorithm, onesweep);
}

TEST(Routing, ThresholdsComeFromTheCallerAndThenTheProfile) {
  using enum Algorithm;
  const AdapterFacts adapter{.vendor = "nvidia"};
  ContextOptions options{adapter, write_profile(adapter, {{}, {{"merge_tiles", 2}}})};
  EXPECT_EQ(sort_method({h100_limits, options}, 60'000).algorithm, onesweep);
  options.thresholds = {{"merge_tiles", 20}};
  EXPECT_EQ(sort_method({h100_limits, options}, 60'000).algorithm, merge);
  EXPECT_TRUE(refused(Target({}, {.thresholds = {{"merge_tile", 2}}}).status(),
                      "no threshold is named 'merge_tile'"));
  EXPECT_TRUE(
      refused(Target({}, {.thresholds = {{"threads", 384}}}).status(), "a power of two from 128"));
}

TEST(Routing, BadRowsAndDevicesAreRefused) {
  const auto with = [](const Route& route) { return Target{{}, {.routes = {route}}}.status(); };
  EXPECT_TRUE(refused(with({.algorithm = Algorithm::onesweep}), "routes: the algorithm"));
  EXPECT_TRUE(refused(with({.threads = 96}), "routes: threads is 96"));
  EXPECT_TRUE(refused(with({.items = 0}), "routes: items is 0"));
  EXPECT_TRUE(refused(with({.max_log2_count = 32}), "routes: max_log2_count"));
  EXPECT_TRUE(refused(Target({.max_threads = 64}, {}).status(), "device: needs 128"));
  EXPECT_TRUE(refused(Target({}, {.profile = "x"}).status(), "profile: set the option `adapter`"));
}

} // namespace
} // namespace upsweep::test
