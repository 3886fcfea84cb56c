#include <algorithm>
#include <cmath>
#include <map>

#include "support/guarded.hpp"
#include "support/inputs.hpp"
#include "verify/order.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
using Block = verify::PhiloxBlock;
using verify::defined_permutation;
using verify::philox;

Words permutation(const Context& context, std::uint32_t n, std::uint64_t seed,
                  std::optional<std::uint32_t> capacity = {}) {
  const Guarded out = Guarded::poisoned(std::size_t{capacity.value_or(n)} * 4, 4);
  run(context.permutation(), {out, TestCount{n, capacity}, seed});
  return out.read<std::uint32_t>(n);
}

// Whether the counts are as near to equal as chance leaves them: within 5 standard deviations.
testing::AssertionResult looks_uniform(const Words& counts, double degrees_of_freedom) {
  double total = 0;
  for (const std::uint32_t count : counts) total += count;
  const double expected = total / static_cast<double>(counts.size());
  double chi_square = 0;
  for (const std::uint32_t count : counts)
    chi_square += (count - expected) * (count - expected) / expected;
  if (std::abs(chi_square - degrees_of_freedom) < 5 * std::sqrt(2 * degrees_of_freedom))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "chi-square " << chi_square << " at " << degrees_of_freedom << " degrees of freedom";
}

// Known answers from the Random123 library.
TEST(Permutation, ReferenceGeneratorIsPhilox) {
  EXPECT_EQ(philox({}, 0), (Block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(philox({~0U, ~0U, ~0U, ~0U}, ~std::uint64_t{0}),
            (Block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
}

TEST(PermutationMatrix, IsTheSameOnEveryDevice) {
  for (const std::uint32_t n : {0U, 1U, 1728U, 1729U, 20'001U}) {
    EXPECT_TRUE(
        same(permutation(defaults(), n, 0x123456789abc), defined_permutation(n, 0x123456789abc)));
  }
}

TEST(Permutation, DoesNotDependOnRoutesOrCapacity) {
  EXPECT_TRUE(same(permutation(tuned(), large_count(), 7), defined_permutation(large_count(), 7)));
  for (const std::uint32_t n : {0U, 5U, 3000U}) {
    EXPECT_TRUE(same(permutation(defaults(), n, 7, 300'000), defined_permutation(n, 7)));
  }
}

TEST(Permutation, AllOrdersOfFiveAreAsLikely) {
  const std::size_t trials = 2400;
  const Permutation primitive = ok(defaults().permutation());
  const auto buffer = ok(device().buffer(trials * 20));
  ok(device().submit([&](WGPUCommandEncoder encoder) {
    for (std::uint64_t seed = 0; seed < trials; ++seed)
      ok(primitive.record(encoder, {buffer.view(seed * 20), 5, seed}));
  }));
  std::map<std::array<std::uint32_t, 5>, std::uint32_t> seen;
  for (const auto& order : ok(device().read<std::array<std::uint32_t, 5>>(buffer, trials)))
    ++seen[order];
  Words counts;
  for (const auto& [order, count] : seen) counts.push_back(count);
  ASSERT_EQ(counts.size(), 120U);
  EXPECT_TRUE(looks_uniform(counts, 119));
}

TEST(Permutation, PositionsAndNeighboursAreIndependent) {
  const std::uint32_t n = 1U << 20U;
  const Words p = permutation(defaults(), n, 2024);
  const std::size_t side = 64;
  const std::uint32_t stripe = n / side;
  // By stripes of the whole range, and by residues, which would show an order within groups.
  Words by_position(side * side);
  Words by_neighbour(side * side);
  Words by_residue(side * side);
  for (std::uint32_t i = 0; i < n; ++i) {
    ++by_position[i / stripe * side + p[i] / stripe];
    ++by_neighbour[p[i] / stripe * side + p[(i + 1) % n] / stripe];
    ++by_residue[i % side * side + p[i] % side];
  }
  for (const Words& counts : {by_position, by_neighbour, by_residue})
    EXPECT_TRUE(looks_uniform(counts, 63 * 63));
}

TEST(Shuffle, GathersByThePermutation) {
  const auto elements = random_bits(5001);
  const Guarded in{elements};
  run(defaults().shuffle({u64}), {in, in, elements.size(), 99});
  EXPECT_TRUE(same(in.read<std::uint64_t>(), permuted(elements, defined_permutation(5001, 99))));
}

} // namespace
} // namespace upsweep::test
