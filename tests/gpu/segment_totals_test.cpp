// Segmented reductions whose segments are far denser, sparser or longer than a tile.

#include <algorithm>
#include <numeric>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;

// Tiles of 512 elements, so that their totals take several workgroups too.
const Context& tiny_tiles() {
  static const auto* context = [] {
    ContextOptions options = base_options();
    options.thresholds = {{"segment_items", 1}, {"crowded_offsets", 2}};
    return new Context{make_context(options)};
  }();
  return *context;
}

// The first operand that is not zero: associative, and far from commutative.
const Monoid first_set{"u32", "return 0u;", "return select(a, b, a == 0u);"};

void check_segments(const Words& lengths, std::uint32_t start = 0, std::uint32_t after = 0) {
  Words offsets(lengths.size() + 1, start);
  std::inclusive_scan(lengths.begin(), lengths.end(), offsets.begin() + 1, std::plus{}, start);
  Words input = random_integers<std::uint32_t>(offsets.back() + after);
  for (std::uint32_t& x : input) x = x % 3 == 0 ? x : 0;
  Words sums, firsts;
  for (std::size_t s = 0; s < lengths.size(); ++s) {
    const auto segment = std::span{input}.subspan(offsets[s], lengths[s]);
    sums.push_back(std::accumulate(segment.begin(), segment.end(), 0U));
    const auto set = std::ranges::find_if(segment, [](std::uint32_t x) { return x != 0; });
    firsts.push_back(set == segment.end() ? 0 : *set);
  }
  const Guarded in{input}, cuts{offsets};
  for (const Context* context : {&defaults(), &tiny_tiles()}) {
    const Guarded out = Guarded::poisoned(lengths.size() * 4),
                  other = Guarded::poisoned(lengths.size() * 4);
    run(context->segmented_reduce({}), {in, out, input.size(), {cuts, lengths.size()}});
    EXPECT_TRUE(same(out.read<std::uint32_t>(), sums));
    run(context->segmented_reduce({.monoid = first_set}),
        {in, other, input.size(), {cuts, lengths.size()}});
    EXPECT_TRUE(same(other.read<std::uint32_t>(), firsts));
  }
}

TEST(SegmentTotalsMatrix, AnyMixOfLengths) {
  Words lengths = random_integers<std::uint32_t>(3000, 3);
  lengths.insert(lengths.begin() + 1000, 20'000, 0);
  lengths.insert(lengths.end(), {150'000, 0, 1, 4096, 0});
  check_segments(lengths, 700, 5000);
}

// Empty segments in nearly every tile, among more others than one round stages.
TEST(SegmentTotalsMatrix, ShortAndEmpty) {
  check_segments(random_integers<std::uint32_t>(9000, 1), 512, 1);
}

// A tile that starts with a segment takes nothing from the tiles before it.
TEST(SegmentTotals, HeadsOnTheTilesEdges) {
  check_segments({2048, 3 * 2048 + 1, 2047, 0, 0, 6000}, 2048);
  check_segments({2047, 1, 1, 2047, 5000});
}

TEST(SegmentTotals, Extremes) {
  check_segments(Words(20'000, 1));
  check_segments(Words(40, 4096));
  check_segments({200'001});
  check_segments(Words(5000, 0));
  check_segments(Words(5000, 0), 9000, 9000);
}

TEST(SegmentTotals, RowsOfAnyLength) {
  const Words input = random_integers<std::uint32_t>(100'003);
  const Guarded in{input};
  for (const std::uint32_t length : {1U, 2U, 3U, 17U, 32U, 33U, 512U, 4097U, 70'000U, ~0U}) {
    Words sums((input.size() - 1) / length + 1);
    for (std::size_t i = 0; i < input.size(); ++i) sums[i / length] += input[i];
    const Guarded out = Guarded::poisoned(sums.size() * 4);
    run(defaults().segmented_reduce({}), {in, out, input.size(), {.row_length = length}});
    EXPECT_TRUE(same(out.read<std::uint32_t>(), sums)) << length;
  }
}

// Runs of up to 8, then of 1 for several tiles, then one that spans windows of the look-back.
Words mixed_runs() {
  Words keys;
  std::uint32_t key = 0;
  for (const std::uint32_t extra : random_integers<std::uint32_t>(3000, 7))
    keys.insert(keys.end(), 1 + extra, ++key % 3);
  for (std::uint32_t i = 0; i < 20'000; ++i) keys.push_back(++key % 3);
  keys.insert(keys.end(), 40'000, 7);
  keys.insert(keys.end(), {1, 2, 2});
  return keys;
}

TEST(SegmentTotalsMatrix, RunsByLookBack) {
  const Words keys = mixed_runs();
  const Words values = random_integers<std::uint32_t>(keys.size());
  Words firsts, lengths, sums;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || keys[i] != keys[i - 1]) {
      firsts.push_back(keys[i]);
      lengths.push_back(0);
      sums.push_back(0);
    }
    ++lengths.back();
    sums.back() += values[i];
  }
  const Guarded in_keys{keys}, in_values{values};
  const auto output = [&] { return Guarded::poisoned(firsts.size() * 4); };
  for (const Context* context : {&silenced_tiles(), &tuned_for_long_inputs()}) {
    const Guarded summed = output(), out_sums = output(), counted = output(),
                  out_lengths = output(), count = Guarded::poisoned(4);
    run(context->reduce_by_key({}), {in_keys, in_values, keys.size(), summed, out_sums, count});
    EXPECT_EQ(count.read<std::uint32_t>()[0], firsts.size());
    EXPECT_TRUE(same(summed.read<std::uint32_t>(), firsts));
    EXPECT_TRUE(same(out_sums.read<std::uint32_t>(), sums));
    run(context->run_length({}), {in_keys, keys.size(), counted, out_lengths, count});
    EXPECT_TRUE(same(counted.read<std::uint32_t>(), firsts));
    EXPECT_TRUE(same(out_lengths.read<std::uint32_t>(), lengths));
  }
}

TEST(SegmentTotals, NeedNoScratchForEachElement) {
  const auto needs =
      ok(ok(defaults().segmented_reduce({.type = f32}))
             .scratch({placeholder(0), placeholder(1), 1U << 24U, {placeholder(2), 1000}}));
  std::uint64_t bytes = 0;
  for (const ScratchNeed& need : needs) bytes += need.size;
  EXPECT_LT(bytes, 1U << 18U);
}

} // namespace
} // namespace upsweep::test
