// Segmented scan, reduce and sort, and reduce by key.

#include <algorithm>
#include <numeric>

#include "gpu/sort_case.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
constexpr std::uint32_t T = small_tile;

// Empty, tiny and huge segments, mixed.
Words mixed_offsets(std::uint32_t n, std::uint32_t huge) {
  Words offsets{0, 0};
  for (const std::uint64_t r : random_bits(n + 1)) {
    if (offsets.back() == n) break;
    const std::uint64_t longest = r % 41 == 0 ? huge : r % 7 == 0 ? huge / 8 : 4;
    offsets.push_back(
        std::min(n, offsets.back() + static_cast<std::uint32_t>((r >> 16U) % longest)));
  }
  offsets.insert(offsets.end(), 2, n);
  return offsets;
}

Words row_offsets(std::uint32_t n, std::uint32_t length) {
  Words offsets{0};
  while (offsets.back() < n) offsets.push_back(std::min(n, offsets.back() + length));
  return offsets;
}

struct Cut {
  Words offsets;
  std::uint32_t row_length = 0;
  Guarded on_gpu{offsets, 4};

  Segments segments() const {
    return row_length != 0 ? Segments{.row_length = row_length}
                           : Segments{on_gpu, offsets.size() - 1};
  }
};

Cut rows(std::uint32_t n, std::uint32_t length) { return {row_offsets(n, length), length}; }

// Decimal digits appended: the order of operands shows.
Monoid digits() {
  return {"vec2u", "return Value(0u, 1u);", "return Value(a.x * b.y + b.x, a.y * b.y);"};
}
Transform as_digit() { return {"u32", "return Value(x, 11u);"}; }

void check_scan_and_reduce(const Context& context, const Cut& cut, bool exclusive) {
  const std::uint32_t n = cut.offsets.back();
  const std::size_t segments = cut.offsets.size() - 1;
  const Words input = random_integers<std::uint32_t>(n);
  Words sums(n);
  Words totals;
  for (std::size_t s = 0; s < segments; ++s) {
    const auto first = input.begin() + cut.offsets[s];
    const auto last = input.begin() + cut.offsets[s + 1];
    if (exclusive) {
      std::exclusive_scan(first, last, sums.begin() + cut.offsets[s], 0U);
    } else {
      std::inclusive_scan(first, last, sums.begin() + cut.offsets[s]);
    }
    totals.push_back(std::accumulate(first, last, 0U,
                                     [](std::uint32_t a, std::uint32_t x) { return a * 11 + x; }));
    totals.push_back(
        std::accumulate(first, last, 1U, [](std::uint32_t a, std::uint32_t) { return a * 11; }));
  }
  const Guarded in{input};
  const Guarded reduced = Guarded::poisoned(segments * 8);
  run(context.segmented_reduce({.monoid = digits(), .transform = as_digit()}),
      {in, reduced, n, cut.segments()});
  EXPECT_TRUE(same(reduced.read<std::uint32_t>(), totals));
  const Guarded out = exclusive ? in : Guarded::poisoned(input.size() * 4);
  run(context.segmented_scan({.exclusive = exclusive}), {in, out, TestCount{n, n}, cut.segments()});
  EXPECT_TRUE(same(out.read<std::uint32_t>(), sums));
}

TEST(SegmentedMatrix, ScanAndReduce) {
  check_scan_and_reduce(silenced_tiles(), {mixed_offsets(50 * T + 1, 6 * T)}, false);
}

TEST(Segmented, ScanAndReduceInEveryForm) {
  check_scan_and_reduce(defaults(), {mixed_offsets(large_count(), 20'000)}, true);
  check_scan_and_reduce(tuned_for_long_inputs(), {mixed_offsets(1'100'000, 100'000)}, false);
  for (const std::uint32_t length : {1U, 7U, 3 * T, 100 * T})
    check_scan_and_reduce(small_tiles(), rows(9 * T + 5, length), true);
  check_scan_and_reduce(small_tiles(), {Words{0, 0, 0}}, false);
}

TEST(Segmented, NumberOfSegmentsOnTheGpu) {
  const Guarded in{Words{1, 2, 3, 4, 5, 6}};
  const Guarded offsets{Words{1, 3, 4, 6}};
  const Guarded segments{Words{2}};
  const Guarded out = Guarded::poisoned(12);
  run(defaults().segmented_reduce({}), {in, out, 6, {offsets, segments.as_count()}});
  EXPECT_EQ(out.read<std::uint32_t>(2), (Words{5, 4}));
}

void check_reduce_by_key(const Context& context, std::uint32_t n, bool in_place) {
  const Words offsets = mixed_offsets(n, 4 * T);
  const Words values = random_integers<std::uint32_t>(n);
  std::vector<std::uint64_t> keys(n);
  std::vector<std::uint64_t> firsts;
  Words maxima;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    if (offsets[s] == offsets[s + 1]) continue;
    firsts.push_back(firsts.size() % 3 << 40U);
    std::fill(keys.begin() + offsets[s], keys.begin() + offsets[s + 1], firsts.back());
    maxima.push_back(
        *std::max_element(values.begin() + offsets[s], values.begin() + offsets[s + 1]));
  }
  const Guarded by{keys};
  const Guarded in{values};
  const Guarded out_keys = in_place ? by : Guarded::poisoned(keys.size() * 8);
  const Guarded out = in_place ? in : Guarded::poisoned(keys.size() * 4);
  const Guarded runs = Guarded::poisoned(4);
  run(context.reduce_by_key({.key = u64, .op = Op::max}), {by, in, n, out_keys, out, runs});
  EXPECT_EQ(runs.read<std::uint32_t>()[0], firsts.size());
  const std::size_t found = firsts.size();
  if (in_place) {
    firsts.insert(firsts.end(), keys.data() + found, keys.data() + n);
    maxima.insert(maxima.end(), values.data() + found, values.data() + n);
  }
  EXPECT_TRUE(same(out_keys.read<std::uint64_t>(firsts.size()), firsts));
  EXPECT_TRUE(same(out.read<std::uint32_t>(maxima.size()), maxima));
}

TEST(SegmentedMatrix, ReduceByKey) { check_reduce_by_key(silenced_tiles(), 30 * T + 1, true); }

TEST(Segmented, ReduceByKeyOnDefaultRoutes) {
  for (const std::uint32_t n : {0U, large_count()}) check_reduce_by_key(defaults(), n, false);
}

void check_segmented_sort(const Context& context, const SegmentedSortDescriptor& d, const Cut& cut,
                          bool in_place, std::optional<BitRange> bits = {}) {
  const std::uint32_t n = cut.offsets.back();
  SCOPED_TRACE(testing::Message() << n << " " << name(d.key) << " keys, rows of "
                                  << cut.row_length);
  const auto keys = awkward_keys(d.key, n);
  Words order;
  for (std::size_t s = 0; s + 1 < cut.offsets.size(); ++s) {
    const SortCase segment{{.key = d.key, .order = d.order},
                           {keys.begin() + cut.offsets[s], keys.begin() + cut.offsets[s + 1]},
                           false,
                           bits};
    for (const std::uint32_t i : expected_order(segment, segment.keys.size()))
      order.push_back(cut.offsets[s] + i);
  }
  const Guarded in{pack_keys(d.key, keys), size_of(d.key)};
  const Guarded out = in_place ? in : Guarded::poisoned(std::size_t{n} * size_of(d.key));
  const Guarded words =
      d.value.bytes != 0 ? Guarded{iota(n)} : Guarded::poisoned(std::size_t{n} * 4);
  const TestCount count{n, in_place ? std::optional{n} : std::nullopt};
  SegmentedSortArgs args{.keys = in, .count = count, .segments = cut.segments(), .bits = bits};
  if (d.output != SortOutput::indices) args.output_keys = out;
  if (d.output != SortOutput::keys) args.output_indices = words;
  if (d.value.bytes != 0) args.values = words;
  run(context.segmented_sort(d), args);
  if (args.output_keys) {
    EXPECT_TRUE(same(out.bytes(), pack_keys(d.key, permuted(keys, order))));
  }
  if (args.output_indices || args.values) {
    EXPECT_TRUE(same(words.read<std::uint32_t>(), order));
  }
}

TEST(SegmentedMatrix, SortPairs) {
  check_segmented_sort(silenced_tiles(), {.value = u32}, {mixed_offsets(60 * T + 1, 8 * T)}, true);
}

TEST(Segmented, SortInEveryForm) {
  check_segmented_sort(tuned(), {.value = u32}, {{0, 5, 9000, 9001, 12'000, 14'100, 30'000}},
                       false);
  check_segmented_sort(defaults(), {.key = f32}, rows(16'000, 5000), false);
  check_segmented_sort(tuned(), {}, {mixed_offsets(600'001, 60'000)}, false);
  check_segmented_sort(defaults(),
                       {.key = f64, .output = SortOutput::indices, .order = Order::descending},
                       {mixed_offsets(large_count(), 20'000)}, false);
  check_segmented_sort(defaults(), {.key = i8, .output = SortOutput::keys_and_indices},
                       {mixed_offsets(30'000, 20'000)}, true);
  check_segmented_sort(defaults(), {.value = u32}, {mixed_offsets(30'000, 20'000)}, true,
                       BitRange{3, 21});
  for (const std::uint32_t length : {1U, 3U, 256U, T, T + 1, 3 * T, 100 * T}) {
    check_segmented_sort(small_tiles(), {.value = u32}, rows(10 * T, length), length % 2 == 0);
  }
}

// A workgroup takes one segment if they are few or long, and otherwise the network sorts them.
TEST(Segmented, SortFewAndManySegments) {
  // Every seventh segment has the greatest length, and the others less than the usual one.
  const struct {
    std::uint32_t segments, usual, greatest;
  } cases[] = {{30, T, T}, {30, T, 9 * T}, {1100, 9, 2 * T}, {1100, T, 9 * T}};
  for (const auto& [segments, usual, greatest] : cases) {
    Words offsets{0};
    for (const std::uint32_t r : random_integers<std::uint32_t>(segments))
      offsets.push_back(offsets.back() + (r % 7 == 0 ? greatest : r / 7 % usual));
    check_segmented_sort(small_tiles(), {.value = u32}, {offsets}, usual != greatest);
  }
}

TEST(Segmented, SortsLoseNoKeysToOffsetsOutOfOrder) {
  for (const auto& [segments, n] : {std::pair{100U, 40 * T}, {1100U, 40 * T}, {1100U, 1200 * T}}) {
    Words cuts = random_integers<std::uint32_t>(segments + 1);
    for (std::uint32_t i = 0; i < cuts.size(); ++i)
      cuts[i] = cuts[i] % (n / 8) + i * (n / segments);
    Words before = random_integers<std::uint32_t>(n);
    const Guarded offsets{cuts};
    const Guarded keys{before};
    run(small_tiles().segmented_sort({}),
        {.keys = keys, .count = n, .segments = {offsets, segments}});
    Words after = keys.read<std::uint32_t>();
    EXPECT_TRUE(after != before);
    std::ranges::sort(after);
    std::ranges::sort(before);
    EXPECT_TRUE(same(after, before));
  }
}

TEST(Segmented, OffsetsOutOfOrderDoNoHarm) {
  const std::uint32_t n = 20 * T;
  const Words input = random_integers<std::uint32_t>(n);
  const Guarded offsets{Words{9 * T, 5, ~0U, 3 * T, 3 * T + 1, 2, n + 1, 15 * T}};
  const Guarded keys{input};
  const Guarded sums = Guarded::poisoned(std::size_t{n} * 4);
  const Guarded totals = Guarded::poisoned(28);
  run(small_tiles().segmented_scan({}), {keys, sums, n, {offsets, 7}});
  run(small_tiles().segmented_reduce({}), {keys, totals, n, {offsets, 7}});
  run(small_tiles().segmented_sort({}), {.keys = keys, .count = n, .segments = {offsets, 7}});
  // Reading checks the guards.
  EXPECT_EQ(sums.read<std::uint32_t>()[0], input[0]);
  EXPECT_EQ(totals.read<std::uint32_t>()[0], 0U);
  Words after = keys.read<std::uint32_t>();
  Words before = input;
  std::ranges::sort(after);
  std::ranges::sort(before);
  EXPECT_TRUE(same(after, before));
}

} // namespace
} // namespace upsweep::test
