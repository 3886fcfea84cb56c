// A float sum of non-negative values never falls, and a zero leaves it unchanged.

#include <cmath>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Floats = std::vector<float>;

// Most are zero or nearly too small to count, and those show any change in the order of a sum.
Floats weights(std::size_t n) {
  Floats result = random_floats(n, 0, 1);
  const auto kinds = random_integers<std::uint32_t>(n, 7);
  for (std::size_t i = 0; i < n; ++i) {
    if (kinds[i] < 4 || i / 700 % 5 == 3) result[i] = 0;
    if (kinds[i] == 4 || kinds[i] == 5) result[i] = std::ldexp(result[i], -12);
  }
  return result;
}

// Each of `sums` has the element of `added` more than the one before, unless it starts a row.
template <class T>
testing::AssertionResult rises(const std::vector<T>& sums, const std::vector<T>& added,
                               std::size_t row_length = ~std::size_t{0}) {
  double exact = sums[0];
  for (std::size_t i = 1; i < sums.size(); ++i) {
    const bool starts_row = i % row_length == 0;
    exact = (starts_row ? 0 : exact) + added[i];
    const bool is_in_order = added[i] == 0 ? sums[i] == sums[i - 1] : sums[i] >= sums[i - 1];
    if ((!starts_row && !is_in_order) || std::abs(sums[i] - exact) > exact * 1e-4) {
      return testing::AssertionFailure()
             << "at " << i << ", " << sums[i - 1] << " + " << added[i] << " gives " << sums[i];
    }
  }
  return testing::AssertionSuccess();
}

void check_scan(const Context& context, Algorithm algorithm, std::size_t n) {
  const Floats input = weights(n);
  const Guarded in{input};
  const Guarded out = Guarded::poisoned(n * 4);
  run(context.scan({.type = f32, .algorithm = algorithm}), {in, out, n});
  EXPECT_TRUE(rises(out.read<float>(), input)) << n;
}

TEST(MonotoneMatrix, SinglePass) {
  check_scan(silenced_tiles(), Algorithm::single_pass, 60 * small_tile + 5);
}

TEST(MonotoneMatrix, DefaultRoutes) { check_scan(defaults(), Algorithm::automatic, large_count()); }

TEST(Monotone, TunedRoutes) {
  check_scan(tuned(), Algorithm::automatic, 32'000);
  check_scan(tuned_for_long_inputs(), Algorithm::automatic, large_count());
}

TEST(Monotone, ExclusiveWithAnInitialValueUpToTheTotal) {
  // A lone tile, a few, and so many that their totals take a level of their own.
  for (const std::size_t n : {small_tile - 9, 90 * small_tile, 1100 * small_tile - 1}) {
    Floats input = weights(n);
    input.back() = 0;
    const Guarded in{input};
    const Guarded out = Guarded::poisoned((n + 1) * 4);
    run(small_tiles().scan({.type = f32,
                            .exclusive = true,
                            .algorithm = Algorithm::hierarchical,
                            .append_total = true}),
        {.input = in, .output = out, .count = n, .initial = 0.1F});
    input.insert(input.begin(), 0.1F);
    EXPECT_TRUE(rises(out.read<float>(), input)) << n;
  }
}

TEST(Monotone, Doubles) {
  std::vector<double> input;
  for (const float x : weights(20 * small_tile)) input.push_back(x / 3.0);
  const Guarded both{input};
  run(small_tiles().scan({.type = f64}), {both, both, input.size()});
  EXPECT_TRUE(rises(both.read<double>(), input));
}

TEST(MonotoneMatrix, EachSegment) {
  const Floats input = weights(std::size_t{150} * small_tile);
  const Guarded in{input};
  for (const std::uint32_t length : {77U, 1001U, 20'011U}) {
    const Guarded out = Guarded::poisoned(input.size() * 4);
    run(small_tiles().segmented_scan({.type = f32}),
        {in, out, input.size(), {.row_length = length}});
    EXPECT_TRUE(rises(out.read<float>(), input, length)) << length;
  }
}

// In another order, the tile's total would round to zero.
TEST(Monotone, LaterTermsThatCancelLeaveEarlierResultsAlone) {
  Floats input(20'000);
  input[0] = input[36] = 1;
  input[1] = 1e8F;
  input[32] = -1e8F;
  const Guarded in{input};
  const Guarded out = Guarded::poisoned(input.size() * 4);
  run(defaults().segmented_scan({.type = f32}), {in, out, input.size(), {.row_length = 20'000}});
  EXPECT_EQ(out.read<float>()[0], 1);
}

} // namespace
} // namespace upsweep::test
