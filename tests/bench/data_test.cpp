// A benchmark is only as good as its checks, so each must take the standard library's result and
// refuse a slightly wrong one.

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include <gtest/gtest.h>

#include "bench/cases/checks.hpp"
#include "bench/cases/inputs.hpp"

namespace upsweep::bench {
namespace {

using Word = std::uint32_t;
using Words = std::vector<Word>;

/// Enough for several threads.
constexpr std::size_t count = 100001;

template <class T> std::vector<T> elements(Distribution distribution) {
  const Column made = generate(type_of<T>, count, distribution);
  return {made.as<T>().begin(), made.as<T>().end()};
}

template <class T> Column column(const std::vector<T>& values) {
  const Column made{type_of<T>, values.size()};
  std::ranges::copy(values, made.as<T>().begin());
  return made;
}

Column number(std::size_t value) { return column(Words{static_cast<Word>(value)}); }

template <class T> std::size_t distinct(const std::vector<T>& values) {
  return std::set<T>(values.begin(), values.end()).size();
}

template <class T> class Inputs : public testing::Test {};
using InputTypes = testing::Types<Word, float, std::uint64_t>;
TYPED_TEST_SUITE(Inputs, InputTypes);

TYPED_TEST(Inputs, HaveTheirDistributionsShape) {
  using enum Distribution;
  EXPECT_GT(distinct(elements<TypeParam>(uniform)), count * 99 / 100);
  EXPECT_GT(distinct(elements<TypeParam>(normal)), count * 99 / 100);
  EXPECT_EQ(distinct(elements<TypeParam>(few)), 16U);
  EXPECT_EQ(distinct(elements<TypeParam>(equal)), 1U);
  EXPECT_TRUE(std::ranges::is_sorted(elements<TypeParam>(sorted), std::less_equal{}));
  EXPECT_TRUE(std::ranges::is_sorted(elements<TypeParam>(reversed), std::greater_equal{}));

  // Each of Zipf's 24 octaves has an equal share, and the first holds one value.
  std::map<TypeParam, int> tally;
  int commonest = 0;
  for (const TypeParam x : elements<TypeParam>(zipf)) commonest = std::max(commonest, ++tally[x]);
  EXPECT_NEAR(commonest, count / 24.0, 300);
}

TYPED_TEST(Inputs, PassTheKeyCheckOnlyWhenSorted) {
  const auto input = elements<TypeParam>(Distribution::normal);
  auto keys = input;
  std::ranges::sort(keys);
  EXPECT_TRUE(check_sorted(column(input), column(keys)));
  EXPECT_TRUE(check_copy(column(keys), column(keys)));
  EXPECT_FALSE(check_copy(column(input), column(keys)));
  std::swap(keys[0], keys[1]);
  EXPECT_FALSE(check_sorted(column(input), column(keys)));
  keys[0] = keys[1];
  EXPECT_FALSE(check_sorted(column(input), column(keys))) << "in order, but one key is lost";
}

TEST(Checks, NeedAStablePermutation) {
  const auto input = elements<Word>(Distribution::uniform);
  const auto low_byte = [&](Word i) { return input[i] % 256; };
  Words order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, low_byte);
  Words keys;
  for (const Word i : order) keys.push_back(input[i]);
  EXPECT_TRUE(check_pairs(column(input), column(keys), column(order), 8));
  EXPECT_FALSE(check_order(column(input), column(order), 9));

  std::swap(keys[0], keys[1]);
  EXPECT_FALSE(check_pairs(column(input), column(keys), column(order), 8));
  std::swap(order[0], order[1]);
  EXPECT_FALSE(check_order(column(input), column(order), 8)) << "a tie is out of order";
  order[0] = order[1];
  EXPECT_FALSE(check_order(column(input), column(order), 8)) << "an index comes twice";
  order[0] = count;
  EXPECT_FALSE(check_order(column(input), column(order), 8));
}

TEST(Checks, OrderFloatsAsTheSortDoes) {
  constexpr float inf = std::numeric_limits<float>::infinity();
  const Column input =
      column(std::vector{-std::numeric_limits<float>::quiet_NaN(), 0.0F, inf, -0.0F, -inf});
  EXPECT_TRUE(check_order(input, column(Words{4, 1, 3, 2, 0})));
  EXPECT_FALSE(check_order(input, column(Words{4, 3, 1, 2, 0})));
}

TEST(Checks, NeedExactIntegerSums) {
  const auto input = elements<Word>(Distribution::uniform);
  Words sums(count);
  std::partial_sum(input.begin(), input.end(), sums.begin());
  EXPECT_TRUE(check_scan(column(input), column(sums)));
  EXPECT_TRUE(check_sum(column(input), number(sums.back())));
  ++sums.back();
  EXPECT_FALSE(check_sum(column(input), number(sums.back())));
  EXPECT_EQ(check_scan(column(input), column(sums)).error().message,
            "wrong result: element 100000 is not the sum up to there");
}

TEST(Checks, AllowFloatSumsRoundingButNoLostElement) {
  for (const Distribution distribution : {Distribution::uniform, Distribution::narrow}) {
    const auto input = elements<float>(distribution);
    std::vector<float> sums(count);
    std::partial_sum(input.begin(), input.end(), sums.begin());
    EXPECT_TRUE(check_scan(column(input), column(sums)));
    auto shorter = input;
    shorter[5000] = 0;
    std::partial_sum(shorter.begin(), shorter.end(), sums.begin());
    EXPECT_FALSE(check_scan(column(input), column(sums)));
  }
}

TEST(Checks, KeepKeysInTheirSegments) {
  const auto input = elements<Word>(Distribution::uniform);
  const Column offsets = segment_offsets(count, Lengths::even);
  const auto starts = offsets.as<Word>();
  ASSERT_EQ(starts.back(), count);
  auto keys = input;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    std::sort(keys.begin() + starts[i - 1], keys.begin() + starts[i]);
  }
  EXPECT_TRUE(check_segments(column(input), offsets, column(keys)));
  EXPECT_FALSE(check_segments(column(input), offsets, column(input)));
  std::ranges::sort(keys);
  EXPECT_FALSE(check_segments(column(input), offsets, column(keys)));
}

TEST(Checks, NeedTheSelectedElementsInOrder) {
  const auto input = elements<Word>(Distribution::uniform);
  auto odd = input;
  std::erase_if(odd, [](Word x) { return x % 2 == 0; });
  EXPECT_TRUE(check_selected(column(input), column(odd), number(odd.size())));
  EXPECT_FALSE(check_selected(column(input), column(odd), number(odd.size() - 1)));
  std::swap(odd.front(), odd.back());
  EXPECT_FALSE(check_selected(column(input), column(odd), number(odd.size())));
}

TEST(Checks, NeedEveryRun) {
  const auto input = elements<Word>(Distribution::few);
  Words values;
  Words lengths;
  for (const Word x : input) {
    if (values.empty() || values.back() != x) {
      values.push_back(x);
      lengths.push_back(0);
    }
    ++lengths.back();
  }
  const Column given = column(lengths);
  EXPECT_TRUE(check_runs(column(input), column(values), &given, number(values.size())));
  ++given.words().back();
  EXPECT_FALSE(check_runs(column(input), column(values), &given, number(values.size())));
}

TEST(Checks, NeedTheLowestIndicesOfATopKOnlyWhenAsked) {
  const Column input = column(Words{5, 9, 5, 1});
  const auto passes = [&](const Words& order, Ties ties) {
    const Column keys = column(Words{input.words()[order[0]], input.words()[order[1]]});
    return bool{check_top(input, column(Words{0, 4}), 2, keys, column(order), ties)};
  };
  EXPECT_TRUE(passes({1, 0}, Ties::lowest_index));
  EXPECT_FALSE(passes({1, 2}, Ties::lowest_index));
  EXPECT_TRUE(passes({1, 2}, Ties::any));
  for (const Words& wrong : {Words{0, 1}, Words{1, 1}, Words{1, 3}, Words{0, 2}}) {
    EXPECT_FALSE(passes(wrong, Ties::any));
  }
}

TEST(Segments, HaveTheLengthsOfGraphsAndScreenTiles) {
  const auto lengths_of = [](Lengths kind) {
    const Column offsets = segment_offsets(1U << 24U, kind);
    Words lengths(offsets.count());
    std::adjacent_difference(offsets.words().begin(), offsets.words().end(), lengths.begin());
    lengths.erase(lengths.begin());
    std::ranges::sort(lengths);
    return lengths;
  };
  const Words graph = lengths_of(Lengths::graph);
  EXPECT_EQ(graph.front(), 1U);
  EXPECT_LT(graph[graph.size() * 9 / 10], 10U);
  EXPECT_GT(graph[graph.size() - 2], 100'000U);
  const Words tiles = lengths_of(Lengths::tiles);
  EXPECT_EQ(tiles.front(), 1U);
  EXPECT_NEAR(tiles.back(), 29'500, 500);
}

TEST(Checks, NeedEveryBinsCount) {
  const auto input = elements<float>(Distribution::normal);
  Words bins;
  for (const float low : {-1.0F, -0.5F, 0.0F, 0.5F}) {
    const auto inside = [&](float x) { return x >= low && x < low + 0.5F; };
    bins.push_back(static_cast<Word>(std::ranges::count_if(input, inside)));
  }
  EXPECT_TRUE(check_histogram(column(input), column(bins)));
  bins[2] += 10;
  EXPECT_FALSE(check_histogram(column(input), column(bins)));
}

} // namespace
} // namespace upsweep::bench
