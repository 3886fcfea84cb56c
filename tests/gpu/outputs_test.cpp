// Outputs whose length depends on the data, offsets that feed segmented calls, and scatters whose
// indices repeat.

#include <algorithm>
#include <bit>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;

Guarded words(std::size_t room) { return Guarded::poisoned(room * 4); }
Words read(const Guarded& output, std::size_t count) { return output.read<std::uint32_t>(count); }

// The numbers from `first` on, in steps.
Words steps(std::uint32_t count, std::uint32_t step, std::uint32_t first = 0) {
  Words numbers = iota(count);
  for (std::uint32_t& number : numbers) number = first + number * step;
  return numbers;
}

// 10 runs of 1,000 keys, counted on the host or on the GPU with no capacity, into short outputs.
class Bounded : public testing::TestWithParam<std::tuple<std::uint32_t, bool>> {
protected:
  Bounded() {
    Words numbers = iota(10'000);
    for (std::uint32_t& number : numbers) number /= 1000;
    keys = Guarded{numbers};
  }

  Count count() const {
    return std::get<1>(GetParam()) ? Count{counter.as_count()} : Count{10'000};
  }

  std::uint32_t room = std::get<0>(GetParam());
  std::uint32_t fitting = std::min(room, 10U);
  Guarded keys{Words{}};
  Guarded counter{Words{10'000}};
  Guarded first = words(room), second = words(room), third = words(room), total = words(1);
};

INSTANTIATE_TEST_SUITE_P(, Bounded, testing::Combine(testing::Values(0, 7, 16), testing::Bool()));

TEST_P(Bounded, ReduceByKey) {
  const Guarded ones{Words(10'000, 1)};
  run(silenced_tiles().reduce_by_key({}), {keys, ones, count(), first, second, total});
  EXPECT_EQ(read(total, 1), Words{10});
  EXPECT_EQ(read(first, fitting), iota(fitting));
  EXPECT_EQ(read(second, fitting), Words(fitting, 1000));
}

TEST_P(Bounded, RunLength) {
  run(defaults().run_length(), {keys, count(), first, second, total});
  EXPECT_EQ(read(total, 1), Words{10});
  EXPECT_EQ(read(first, fitting), iota(fitting));
  EXPECT_EQ(read(second, fitting), Words(fitting, 1000));
}

TEST_P(Bounded, Unique) {
  run(silenced_tiles().unique(), {keys, count(), first, second, total, third});
  EXPECT_EQ(read(total, 1), Words{10});
  EXPECT_EQ(read(first, fitting), iota(fitting));
  EXPECT_EQ(read(second, fitting), steps(fitting, 1000));
  EXPECT_EQ(read(third, std::min(room, 11U)), steps(std::min(room, 11U), 1000));
}

TEST_P(Bounded, Select) {
  const Guarded payload{steps(10'000, 2)};
  run(defaults().select({.predicate = "return i % 1000u == 999u;", .payload = 4}),
      {keys, {}, payload, count(), first, second, third, total});
  EXPECT_EQ(read(total, 1), Words{10});
  EXPECT_EQ(read(first, fitting), iota(fitting));
  EXPECT_EQ(read(second, fitting), steps(fitting, 2000, 1998));
  EXPECT_EQ(read(third, fitting), steps(fitting, 1000, 999));
}

TEST(Offsets, OfUniqueFeedASegmentedCall) {
  const Guarded keys{Words{1, 1, 2, 2, 2, 3, 3, 3}};
  const Guarded offsets = words(9), runs = words(1), sums = words(8);
  run(defaults().unique(),
      {.keys = keys, .count = 8, .output_count = runs, .output_offsets = offsets});
  run(defaults().segmented_reduce({}), {keys, sums, 8, {offsets, runs.as_count()}});
  EXPECT_EQ(read(sums, 3), (Words{2, 6, 9}));

  const Guarded lone = words(1);
  run(defaults().unique(), {.keys = keys, .count = 0, .output_offsets = lone});
  EXPECT_EQ(read(lone, 1), Words{0});
}

TEST(Offsets, OfAScanFeedASegmentedCall) {
  const Guarded values{Words{1, 1, 2, 2, 2, 3, 3, 3}}, lengths{Words{2, 3, 3}};
  const Guarded offsets = words(4), sums = words(3);
  run(defaults().scan({.exclusive = true, .append_total = true}), {lengths, offsets, 3});
  run(defaults().segmented_reduce({}), {values, sums, 8, {offsets, 3}});
  EXPECT_EQ(read(sums, 3), (Words{2, 6, 9}));
}

TEST(Offsets, CloseAtAnyCount) {
  const Guarded threes{Words(3 * small_tile, 3)};
  for (const std::uint32_t n : {0U, 1U, small_tile, 2 * small_tile + 1}) {
    for (const bool on_gpu : {false, true}) {
      const Guarded offsets = words(3 * small_tile + 1);
      const TestCount count{n, on_gpu ? std::optional{3 * small_tile} : std::nullopt};
      run(small_tiles().scan({.exclusive = true, .append_total = true}),
          {threes, offsets, count, 5U});
      EXPECT_EQ(read(offsets, n + 1), steps(n + 1, 3, 5));
    }
  }
}

TEST(ScatterMatrix, RepeatedIndicesLeaveOneWholeElement) {
  constexpr std::uint32_t n = 4000;
  constexpr std::uint32_t places = 5;
  for (const std::uint32_t bytes : {1U, 2U, 4U, 8U, 12U}) {
    // Each element has one bit set, the same in all its bytes, so a mix of two is neither.
    Bytes elements;
    Words indices;
    for (std::uint32_t i = 0; i < n; ++i) {
      elements.insert(elements.end(), bytes, static_cast<std::byte>(1U << (i * i / 7 % 8)));
      indices.push_back(i % (places + 1));
    }
    const Guarded output = Guarded::poisoned(std::size_t{places} * bytes);
    const Guarded in{elements}, at{indices};
    run(defaults().scatter({bytes}), {in, at, output, n});
    const Bytes result = output.bytes();
    for (std::uint32_t place = 0; place < places; ++place) {
      const auto element = std::span{result}.subspan(std::size_t{place} * bytes, bytes);
      EXPECT_TRUE(std::has_single_bit(std::to_integer<unsigned>(element[0]))) << bytes;
      EXPECT_EQ(std::ranges::count(element, element[0]), bytes);
    }
  }
}

// With 2 buffers, a compaction of many tiles would need 9 storage buffers.
TEST(SelectMatrix, SnippetBuffersFitAtAnyCount) {
  const SelectDescriptor descriptor{.predicate = "return x % a(0u) == b(0u);",
                                    .payload = 4,
                                    .wgsl = {.buffers = {{"a", "u32"}, {"b", "u32"}}}};
  const Guarded ten{Words{10}}, three{Words{3}};
  for (const std::uint32_t n : {100U, 50'000U}) {
    const Guarded input{iota(n)}, payload{steps(n, 2)};
    const Guarded kept = words(n), payloads = words(n), indices = words(n), total = words(1);
    run(defaults().select(descriptor),
        {input, {}, payload, n, kept, payloads, indices, total, {.buffers = {ten, three}}});
    EXPECT_EQ(read(total, 1), Words{n / 10});
    EXPECT_TRUE(same(read(kept, n / 10), steps(n / 10, 10, 3)));
    EXPECT_TRUE(same(read(payloads, n / 10), steps(n / 10, 20, 6)));
    EXPECT_TRUE(same(read(indices, n / 10), steps(n / 10, 10, 3)));
  }
}

} // namespace
} // namespace upsweep::test
