// The sorts that take no radix passes: the network with its merges, and bytes by their counts.

#include <algorithm>
#include <bit>
#include <random>

#include "gpu/sort_case.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"
#include "verify/case.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
using enum SortOutput;

// Tiles of 1,024 one-word tokens, at any count.
const Context& small_networks() {
  static const auto* context = [] {
    ContextOptions options = small_tile_options();
    options.thresholds = verify::small_network_thresholds();
    options.testing.permuted_lanes = true;
    return new Context{make_context(options)};
  }();
  return *context;
}

struct SegmentedCase {
  SegmentedSortDescriptor descriptor;
  bool in_place = false; ///< Also with a count on the GPU, below the capacity.
  std::optional<BitRange> bits;
};

// Keys before the first offset and after the last are segments too.
void check(const Context& context, const SegmentedCase& test, std::uint32_t n, Words cuts,
           const Segments& segments) {
  const SegmentedSortDescriptor& d = test.descriptor;
  SCOPED_TRACE(testing::Message() << n << " " << name(d.key) << " keys, rows of "
                                  << segments.row_length);
  const std::uint32_t capacity = test.in_place ? n + 700 : n;
  const auto keys = awkward_keys(d.key, capacity);
  cuts.insert(cuts.begin(), 0);
  cuts.push_back(n);
  Words order;
  for (std::size_t s = 0; s + 1 < cuts.size(); ++s) {
    const SortCase segment{{.key = d.key, .order = d.order},
                           {keys.begin() + cuts[s], keys.begin() + cuts[s + 1]},
                           false,
                           test.bits};
    Words own = expected_order(segment, segment.keys.size());
    if (d.nan_last) {
      std::ranges::stable_partition(
          own, [&](std::uint32_t i) { return (segment.keys[i] & 0x7fffffffU) <= 0x7f800000U; });
    }
    for (const std::uint32_t i : own) order.push_back(cuts[s] + i);
  }
  const Words indices = order;
  while (order.size() < capacity) order.push_back(static_cast<std::uint32_t>(order.size()));

  const std::uint32_t words = d.value.bytes / 4;
  const Guarded in{pack_keys(d.key, keys), size_of(d.key)};
  const Guarded out = test.in_place ? in : Guarded::poisoned(std::size_t{n} * size_of(d.key));
  const Guarded values{iota(capacity * words)};
  const Guarded out_indices = Guarded::poisoned(std::size_t{capacity} * 4);
  const TestCount count{n, test.in_place ? std::optional{capacity} : std::nullopt};
  SegmentedSortArgs args{.keys = in, .count = count, .segments = segments, .bits = test.bits};
  if (d.output != SortOutput::indices) args.output_keys = out;
  if (d.output != SortOutput::keys) args.output_indices = out_indices;
  if (words != 0) args.values = values;
  run(context.segmented_sort(d), args);

  if (args.output_keys) {
    EXPECT_TRUE(same(out.bytes(), pack_keys(d.key, permuted(keys, order))));
  }
  if (args.output_indices) {
    EXPECT_TRUE(same(out_indices.read<std::uint32_t>(n), indices));
  }
  Words moved;
  for (const std::uint32_t i : order) {
    for (std::uint32_t w = 0; w < words; ++w) moved.push_back(i * words + w);
  }
  if (words != 0) {
    EXPECT_TRUE(same(values.read<std::uint32_t>(), moved));
  }
}

// The last row is cut short.
void check_rows(const Context& context, const SegmentedCase& test, std::uint32_t length) {
  const std::uint32_t n = std::max(5000 / length, 2U) * length + length / 3;
  Words cuts;
  for (std::uint32_t cut = length; cut < n; cut += length) cuts.push_back(cut);
  check(context, test, n, cuts, {.row_length = length});
}

// Many tiny segments, and each power of two up to `longest` with its neighbours.
void check_ragged(const Context& context, const SegmentedCase& test, std::uint32_t longest) {
  Words cuts{5};
  const Words tiny = random_integers<std::uint32_t>(100);
  for (std::uint32_t power = 1; power <= longest; power *= 2) {
    for (const std::uint32_t length : {power - 1, power, power + 1})
      cuts.push_back(cuts.back() + length);
    for (const std::uint32_t r : tiny) cuts.push_back(cuts.back() + r % 8);
  }
  const Guarded offsets{cuts, 4};
  const auto count = static_cast<std::uint32_t>(cuts.size() - 1);
  check(context, test, cuts.back() + 1500, cuts, {offsets, count});
}

// One for each file of sort/network/token.
const SegmentedCase token_cases[] = {
    {{.key = i32, .order = Order::descending}},
    {{.key = f32}, true},
    {{.key = f16, .output = keys_and_indices, .order = Order::descending}, true},
    {{.key = f32, .value = Payload{12}}},
    {{.key = f64, .output = indices}},
};

TEST(NetworkMatrix, RowsAndRaggedSegments) {
  for (const std::uint32_t length : {3U, 350U, 1300U})
    check_rows(small_networks(), {{.value = u32}, true}, length);
  check_ragged(small_networks(), {{.key = f32}}, 4096);
}

TEST(Network, RowsOfEveryToken) {
  for (const SegmentedCase& test : token_cases) {
    for (const std::uint32_t length : {1U, 2U, 3U, 8U, 17U, 32U, 100U, 256U, 1024U})
      check_rows(small_networks(), test, length);
  }
}

// One merge or two, and a short last row that needs fewer.
TEST(Network, RowsOfAFewBlocksAreMerged) {
  for (const SegmentedCase& test : token_cases) {
    for (const std::uint32_t length : {1025U, 2048U}) check_rows(small_networks(), test, length);
  }
}

TEST(Network, RaggedSegmentsOfEveryToken) {
  for (const SegmentedCase& test : token_cases) check_ragged(small_networks(), test, 4096);
}

TEST(Network, ZerosAndNansKeepTheirOrderInBothDirections) {
  for (const bool nan_last : {false, true}) {
    const SegmentedCase test{{.key = f32, .order = Order::descending, .nan_last = nan_last}};
    check_rows(small_networks(), test, 9);
    check_ragged(small_networks(), test, 2048);
  }
}

TEST(Network, BitRanges) {
  check_rows(small_networks(), {{.key = f32}, false, BitRange{9, 27}}, 900);
  check_rows(small_networks(), {{.key = i64, .value = u32}, true, BitRange{20, 52}}, 40);
  check_rows(small_networks(), {{.key = u64, .order = Order::descending}, true, BitRange{7, 40}},
             200);
}

TEST(Network, TilesOfTheDefaultPolicy) {
  for (const std::uint32_t length : {8U, 512U}) check_rows(tuned(), {{.key = f32}}, length);
  check_ragged(tuned(), {{.key = f32}, true}, 32'768);
}

// Normal floats crowd a few of the bins between the least and the greatest.
TEST(BlockMatrix, SpreadsCrowdedBins) {
  std::mt19937 random{1};
  std::normal_distribution<float> normal;
  for (const std::uint32_t n : {700U, 1024U, 4096U}) {
    std::vector<std::uint64_t> keys(n);
    for (std::uint32_t i = 0; i < n; ++i)
      keys[i] = i % 9 == 8 ? keys[i / 2] : std::bit_cast<std::uint32_t>(normal(random));
    check_sort(tuned(), {{.key = f32, .value = u32}, keys});
  }
}

TEST(CountingMatrix, SortsBytes) {
  check_sort(defaults(),
             {{.key = i8, .order = Order::descending}, random_bits(150'001, 0xff), true, {}, 3});
}

TEST(Counting, FewValuesAndGpuCounts) {
  check_sort(tuned(), {{.key = u8}, random_bits(150'016, 0x81)});
  for (const std::uint32_t count : {0U, 1U, 300U, 70'001U})
    check_sort(tuned(), {{.key = u8}, random_bits(150'016, 0xff), false, {}, 0, count});
}

} // namespace
} // namespace upsweep::test
