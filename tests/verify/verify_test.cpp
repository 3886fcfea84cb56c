// That `upsweep verify` covers what it says, and can fail.

#include <set>

#include <gmock/gmock.h>

#include "cli/verify/runner.hpp"
#include "support/device.hpp"
#include "verify/keys.hpp"
#include "verify/order.hpp"
#include "verify/random.hpp"

namespace upsweep::verify {
namespace {

using testing::HasSubstr;

template <class Descriptor> Case first_case_of() {
  for (std::uint32_t number = 0;; ++number) {
    Case test = make_case({.max_log2 = 12}, number);
    if (std::holds_alternative<Use<Descriptor>>(test.calls.back().use)) return test;
  }
}

TEST(Cases, TheQuickOnesHaveEveryPrimitiveAlgorithmAndSetting) {
  std::set<std::size_t> primitives;
  std::set<Algorithm> algorithms;
  std::set<Setting> settings;
  for (std::uint32_t number = 0; number < listed_cases(true); ++number) {
    const Case test = make_case({.max_log2 = 4}, number);
    settings.insert(test.setting);
    for (const Call& call : test.calls) {
      primitives.insert(call.use.index());
      EXPECT_THAT(call.description, testing::StartsWith(primitive_names[call.use.index()]));
      if (const auto* sort = std::get_if<Use<SortDescriptor>>(&call.use))
        algorithms.insert(sort->descriptor.algorithm);
      if (const auto* scan = std::get_if<Use<ScanDescriptor>>(&call.use))
        algorithms.insert(scan->descriptor.algorithm);
    }
  }
  EXPECT_EQ(primitives.size(), std::variant_size_v<AnyUse>);
  // Those from one_workgroup on cannot be forced.
  EXPECT_EQ(algorithms.size(), static_cast<std::size_t>(Algorithm::one_workgroup));
  EXPECT_EQ(settings.size(), setting_count);
}

TEST(Cases, DependOnlyOnTheirSeedAndNumber) {
  const auto memory = [](std::uint64_t seed, std::uint32_t number) {
    return make_case({.seed = seed, .random = true, .max_log2 = 10}, number).after;
  };
  EXPECT_TRUE(memory(7, 3) == memory(7, 3));
  EXPECT_TRUE(memory(7, 3) != memory(7, 4));
  EXPECT_TRUE(memory(7, 3) != memory(8, 3));
}

TEST(Cases, LargeOnesHaveEveryPrimitiveAtTheLargestSizeAndFitTwiceAsManyWords) {
  constexpr Suite suite{.random = true, .max_log2 = 12, .min_log2 = 8};
  std::set<std::size_t> at_the_largest;
  for (std::uint32_t number = 0; number < 1000; ++number) {
    const Case test = make_case(suite, number);
    ASSERT_EQ(test.calls.size(), 1U);
    EXPECT_GE(test.largest_count, 1U << suite.min_log2) << test.name;
    if (test.largest_count == 1U << suite.max_log2)
      at_the_largest.insert(test.calls[0].use.index());
    for (const Array& array : test.arrays) {
      // A histogram's bins do not grow with its input.
      if (array.length > test.largest_count) continue;
      EXPECT_LE(array.view.size, 8U << suite.max_log2) << test.name;
    }
  }
  EXPECT_EQ(at_the_largest.size(), std::variant_size_v<AnyUse>);
}

TEST(Oracles, SortOnManyThreadsAsOnOne) {
  Random random{1, 0};
  std::vector<std::uint64_t> keys(300'001);
  for (std::uint64_t& key : keys) key = awkward_key(f16, random.bits());
  Indices order = iota(keys.size());
  Indices expected = order;
  sort_by_keys(order, keys, f16, Order::descending);
  std::ranges::stable_sort(expected,
                           [&](auto i, auto j) { return key_less(f16, keys[j], keys[i]); });
  EXPECT_TRUE(order == expected);
}

TEST(Cases, ADifferenceIsNamed) {
  const Case test = first_case_of<CopyDescriptor>();
  const auto flipped = [&](std::size_t at) {
    std::vector<std::byte> memory = test.after;
    memory[at] ^= std::byte{1};
    return first_difference(test, memory);
  };
  const Array& output = test.arrays.back();
  EXPECT_EQ(first_difference(test, test.after), "");
  EXPECT_THAT(flipped(output.at(5)), HasSubstr("): output[5] is 0x"));
  EXPECT_THAT(flipped(output.begin - 1),
              HasSubstr("the guard at byte -1 of output is 0xa4, not 0xa5"));
  const std::size_t end = output.at(output.length);
  EXPECT_THAT(flipped(end),
              HasSubstr("the guard at byte " + std::to_string(end - output.begin) + " of output"));
}

TEST(Cases, ADifferenceBetweenStridedElementsIsNamed) {
  for (std::uint32_t number = 0; number < listed_cases(true); ++number) {
    const Case test = make_case({.max_log2 = 6}, number);
    const Array& last = test.arrays.back();
    if (last.stride <= last.bytes || last.length < 2) continue;
    std::vector<std::byte> memory = test.after;
    memory[last.at(0) + last.bytes] ^= std::byte{1};
    EXPECT_THAT(first_difference(test, memory),
                HasSubstr("the guard at byte " + std::to_string(last.bytes) + " of " + last.name));
    return;
  }
  FAIL() << "no quick case ends with a strided array";
}

TEST(Runner, FindsAWrongKernelAndABrokenOne) {
  const Case test = first_case_of<IndirectDescriptor>();
  const auto with_kernel = [&](const char* source) {
    ContextOptions options;
    options.testing.shaders["kernels/indirect.wgsl"] = source;
    return run_case(test::ok(test::device().with_context(options)), test);
  };
  test::ok(run_case(test::device(), test));
  EXPECT_TRUE(test::refused(with_kernel("fn run(group: u32) { output_store(0u, 0xbadu); }"),
                            "output[0] is 0x00000bad"));
  EXPECT_TRUE(test::refused(with_kernel("fn run("), "call 3 (indirect"));
}

} // namespace
} // namespace upsweep::verify
