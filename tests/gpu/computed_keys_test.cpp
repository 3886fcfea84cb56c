// Sorts whose keys a snippet computes. Top-k's are in top_k_test.cpp.

#include <algorithm>

#include "gpu/sort_case.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Keys = std::vector<std::uint64_t>;
using Words = std::vector<std::uint32_t>;

Words order_of(Type type, const Keys& keys) {
  return expected_order({{.key = type}, keys}, keys.size());
}

TEST(ComputedKeys, DepthsFromPositionsInEveryAlgorithm) {
  for (const auto& [n, algorithm] : {std::pair{0U, Algorithm::automatic},
                                     {700U, Algorithm::automatic},
                                     {30'001U, Algorithm::onesweep},
                                     {30'001U, Algorithm::reduce_then_scan}}) {
    const Words positions = random_integers<std::uint32_t>(3 * 30'001);
    Keys depths(n);
    for (std::size_t i = 0; i < n; ++i)
      depths[i] = (positions[3 * i] + 5 * positions[3 * i + 2]) & 0xffffU;
    const Guarded in{positions, 4};
    const Guarded indices = Guarded::poisoned(std::size_t{n} * 4 + 4);
    run(defaults().sort({.key = u16,
                         .output = SortOutput::indices,
                         .algorithm = algorithm,
                         .transform = {"array<u32, 3>", "return x[0] + 5u * x[2];"}}),
        {.keys = in, .count = n, .output_indices = indices});
    EXPECT_TRUE(same(indices.read<std::uint32_t>(n), order_of(u16, depths))) << n;
    EXPECT_TRUE(same(in.read<std::uint32_t>(), positions));
  }
}

TEST(ComputedKeys, TwoColumnsMoveValuesInPlace) {
  const auto sort = tuned().sort({.key = u64,
                                  .value = u32,
                                  .transform = {"u32", "return vec2u(minor(i), x);"},
                                  .wgsl = {.buffers = {{"minor", "u32"}}}});
  // The longest may take a shortcut.
  for (const std::uint32_t n : {5003U, 300'003U}) {
    const Keys keys = random_bits(n, 0xffffffff000000ff);
    Words major;
    Words minor;
    for (const std::uint64_t key : keys) {
      major.push_back(static_cast<std::uint32_t>(key >> 32U));
      minor.push_back(static_cast<std::uint32_t>(key));
    }
    const Guarded column{minor};
    const Guarded values{iota(n)};
    run(sort,
        {.keys = Guarded{major}, .values = values, .count = n, .wgsl = {.buffers = {column}}});
    EXPECT_TRUE(same(values.read<std::uint32_t>(), order_of(u64, keys)));
  }
}

TEST(ComputedKeys, BytesAreCountedAndWritten) {
  const std::uint32_t n = 150'001;
  const Words words = random_integers<std::uint32_t>(n + 9);
  std::vector<std::uint8_t> expected(words.begin(), words.begin() + n);
  std::ranges::sort(expected);
  const Guarded out = Guarded::poisoned(n + 9);
  const TestCount count{n, n + 9};
  run(tuned().sort({.key = u8, .transform = {"u32", "return x;"}}),
      {.keys = Guarded{words}, .count = count, .output_keys = out});
  EXPECT_TRUE(same(out.read<std::uint8_t>(n), expected));
}

} // namespace
} // namespace upsweep::test
