// Histogram and multisplit.

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
using Doubles = std::vector<double>;
using Keys = std::vector<std::uint64_t>;
constexpr std::uint32_t T = small_tile;
constexpr double infinity = std::numeric_limits<double>::infinity();

Words histogram(const HistogramDescriptor& d, const Bytes& samples, const Bins& bins) {
  const Guarded in{samples};
  const Guarded out =
      Guarded::poisoned((bins.edges.empty() ? bins.count : bins.edges.size() - 1) * 4, 4);
  run(defaults().histogram(d), {in, out, samples.size() / size_of(d.type), bins});
  return out.read<std::uint32_t>();
}

Words count_by_edges(Type type, const Keys& samples, const Doubles& edges, bool close_last) {
  Words counts(edges.size() - 1);
  for (const std::uint64_t key : samples) {
    const double x = key_value(type, key);
    if (close_last && x == edges.back()) {
      ++counts.back();
    } else if (x >= edges.front() && x < edges.back()) {
      ++counts[static_cast<std::size_t>(std::ranges::upper_bound(edges, x) - edges.begin()) - 1];
    }
  }
  return counts;
}

Doubles linspace(double low, double high, std::uint32_t bins) {
  Doubles edges(bins + 1, high);
  for (std::uint32_t k = 0; k < bins; ++k) {
    const volatile double distance = k * ((high - low) / bins);
    edges[k] = low + distance;
  }
  return edges;
}

// Floats on each edge and next to it, and awkward ones: enough to fill a chunk.
Keys floats_around(const Doubles& edges, double width) {
  Keys samples;
  for (std::size_t k = 0; k < edges.size(); k += 1 + edges.size() / 5000) {
    const auto near = static_cast<float>(edges[k]);
    const auto middle = static_cast<float>(edges[k] + width * 0.4);
    for (const float x :
         {std::nextafter(near, -HUGE_VALF), near, std::nextafter(near, HUGE_VALF), middle}) {
      samples.push_back(std::bit_cast<std::uint32_t>(x));
    }
  }
  const Keys awkward = awkward_keys(f32, 9999);
  samples.insert(samples.end(), awkward.begin(), awkward.end());
  return samples;
}

void check_even_floats(double low, double high, std::uint32_t bins, bool close_last) {
  SCOPED_TRACE(testing::Message() << bins << " bins from " << low << " to " << high);
  const Doubles edges = linspace(low, high, bins);
  const Keys samples = floats_around(edges, (high - low) / bins);
  EXPECT_TRUE(
      same(histogram({.close_last = close_last}, pack_keys(f32, samples), {bins, low, high}),
           count_by_edges(f32, samples, edges, close_last)));
}

TEST(HistogramMatrix, FloatsLandBetweenTheirEdges) {
  check_even_floats(-1, 1, 256, false);
  check_even_floats(0.1, 0.7, 100'000, true);
}

TEST(Histogram, AwkwardFloatRanges) {
  check_even_floats(0, 1, 1, true);
  check_even_floats(0.1, 0.7, 7, false);
  check_even_floats(1000, 1000.001, 5000, true);
  check_even_floats(-3e38, 3e38, 10, false);
  check_even_floats(-1e300, 1e300, 4, true);
  check_even_floats(-1e-42, 1e-41, 9, false);
  check_even_floats(-5, 11, 3'000'000, false);
}

TEST(Histogram, DoublesLandBetweenTheirEdges) {
  for (const auto& [low, high] : {std::pair{-1.0, 1.0}, {1000.1, 1000.7}, {-1e-37, 3e-37}}) {
    const Doubles edges = linspace(low, high, 3000);
    Keys samples = awkward_keys(f64, 9999);
    for (const double edge : edges) {
      for (const double x : {std::nextafter(edge, -infinity), edge, edge + (high - low) / 7000})
        samples.push_back(std::bit_cast<std::uint64_t>(x));
    }
    EXPECT_TRUE(same(histogram({f64}, pack_keys(f64, samples), {3000, low, high}),
                     count_by_edges(f64, samples, edges, false)));
  }
}

TEST(Histogram, EdgesThatAreNearlyEven) {
  for (const double uneven : {0.0, 0.009, 0.3}) {
    Doubles edges = linspace(-3, 7, 1000);
    for (std::size_t k = 1; k < 1000; ++k) edges[k] += (k % 2 == 0 ? 0.01 : -0.01) * uneven;
    const Keys samples = floats_around(edges, 0.01);
    EXPECT_TRUE(
        same(histogram({f32, Binning::edges, true}, pack_keys(f32, samples), {.edges = edges}),
             count_by_edges(f32, samples, edges, true)));
  }
}

TEST(Histogram, EveryTypeByEdgesAndEvenly) {
  const Doubles edges{-infinity, -70000, -100.5, -1e-7, 0, 0, 6e-8, 1, 127, 255, 65504, 3e9, 1e12};
  for (const TypeInfo& type : all_types) {
    SCOPED_TRACE(type.name);
    const Keys samples = awkward_keys(type.type, 3000);
    const Bytes bytes = pack_keys(type.type, samples);
    EXPECT_TRUE(same(histogram({type.type, Binning::edges, true}, bytes, {.edges = edges}),
                     count_by_edges(type.type, samples, edges, true)));
    EXPECT_TRUE(same(histogram({type.type}, bytes, {11, -20.25, 300.5}),
                     count_by_edges(type.type, samples, linspace(-20.25, 300.5, 11), false)));
  }
}

template <class I>
void check_even_integers(Bound low, Bound high, std::uint32_t bins, bool close_last) {
  SCOPED_TRACE(testing::Message() << bins << " bins from " << low << " to " << high);
  __extension__ using Wide = __int128;
  const auto first = static_cast<Wide>(low.nearest) + static_cast<Wide>(low.rest);
  const Wide span = static_cast<Wide>(high.nearest) + static_cast<Wide>(high.rest) - first;
  std::vector<I> samples = from_bytes<I>(pack_keys(type_of<I>, awkward_keys(type_of<I>, 500)));
  for (Wide k = 0; k <= bins; k += 1 + bins / 2000) {
    for (const Wide step : {-1, 0, 1})
      samples.push_back(static_cast<I>(first + span * k / bins + step));
  }
  Words expected(bins);
  for (const I x : samples) {
    const Wide distance = x - first;
    if (distance >= 0 && distance < span)
      ++expected[static_cast<std::size_t>(distance * bins / span)];
    if (distance == span && close_last) ++expected.back();
  }
  EXPECT_TRUE(
      same(histogram({type_of<I>, Binning::even, close_last}, to_bytes(samples), {bins, low, high}),
           expected));
}

TEST(Histogram, IntegersBinExactlyOverTheWholeRange) {
  check_even_integers<std::uint32_t>(0, 0x1p32, 7, false);
  check_even_integers<std::uint32_t>(0, 0x1p32, 1, true);
  check_even_integers<std::uint32_t>(-10, 10, 5, true);
  check_even_integers<std::uint32_t>(4e9, 5e9, 1000, true);
  check_even_integers<std::int32_t>(-0x1p31, 0x1p31 - 1, 1000, true);
  check_even_integers<std::int32_t>(-5, 1'999'995, 2'000'000, true);
  check_even_integers<std::int32_t>(0, 3, 10, false);
  check_even_integers<std::int8_t>(-128, 128, 256, false);
  check_even_integers<std::uint64_t>(0, 0x1p64, 1, false);
  check_even_integers<std::uint64_t>(0, 0x1p64, 7, true);
  check_even_integers<std::int64_t>(-0x1p63, 0x1p63, 3, false);
  check_even_integers<std::int64_t>(-30, 270, 100, true);
  check_even_integers<std::uint64_t>(0x1p32 - 64, 0x1p32 + 64, 32, false);
  check_even_integers<std::uint64_t>(0x1p64 - 4096, 0x1p64 + 4096, 2, true);
  check_even_integers<std::int32_t>(-100, 900, 7, false);
  check_even_integers<std::int64_t>(-7, 0x1p60, 1001, true);
}

constexpr std::int64_t timestamp = 1'700'000'000'000'000'000;

TEST(Histogram, RangesNeedNotFitAnF64OrTheType) {
  check_even_integers<std::int64_t>(timestamp + 1, timestamp + 1001, 10, true);
  check_even_integers<std::int64_t>(-timestamp - 77, timestamp + 3, 7, false);
  check_even_integers<std::uint64_t>(~0ULL - 1000, ~0ULL, 3, true);
  check_even_integers<std::uint64_t>(-5, 0x1p63, 1001, true);
  check_even_integers<std::int64_t>(-1e19, 1e19, 1001, false);
}

TEST(Histogram, WideIntegerEdgesAreExact) {
  std::vector<std::int64_t> samples(1001);
  std::iota(samples.begin(), samples.end(), timestamp);
  const std::vector<std::int64_t> edges{timestamp + 1, timestamp + 100, timestamp + 999};
  EXPECT_EQ(histogram({i64, Binning::edges, true}, to_bytes(samples), {.edges = edges}),
            (Words{99, 900}));
  // The f64s here are 256 apart.
  const Doubles floats{1.7e18, 1.7e18 + 256, 1.7e18 + 768, 1.7e18 + 1024};
  EXPECT_EQ(histogram({f64, Binning::edges, true}, to_bytes(floats), {.edges = edges}),
            (Words{0, 2}));
}

TEST(Histogram, AllSamplesInOneBin) {
  for (const std::uint32_t bins : {256U, 1U << 20U}) {
    const std::uint32_t n = large_count() | 0xffffU; // One short of whole chunks.
    Words expected(bins);
    expected[0xab] = n;
    EXPECT_TRUE(same(histogram({u32, Binning::bit_field}, to_bytes(Words(n, 0xf000abf)),
                               {.count = bins, .first_bit = 4}),
                     expected));
  }
}

TEST(Histogram, FunctionsGpuCountsAndAccumulation) {
  const Words samples = random_integers<std::uint32_t>(large_count());
  const Guarded in{samples, 4};
  const Guarded out{Words(10, 5)};
  // Bins 10 to 12 are out of range.
  run(defaults().histogram({u32, Binning::function, false, {.body = "return (x ^ i) % 13u;"}}),
      {in, out, TestCount{large_count() - 9, large_count()}, {10}, true});
  Words expected(13, 5);
  for (std::uint32_t i = 0; i < large_count() - 9; ++i) ++expected[(samples[i] ^ i) % 13];
  expected.resize(10);
  EXPECT_EQ(out.read<std::uint32_t>(), expected);
  EXPECT_EQ(histogram({}, {}, {3, 0, 1}), Words(3));
}

TEST(Histogram, EdgesOnTheGpu) {
  const Guarded edges{std::vector<float>{0, 1, 10}, 4};
  const Bytes samples = to_bytes(std::vector<float>{-1, -0.0F, 1, 5, 10, 11});
  EXPECT_EQ(histogram({f32, Binning::edges, true}, samples, {.count = 2, .gpu_edges = edges}),
            (Words{1, 3}));
}

void check_multisplit(const Context& context, const MultisplitDescriptor& d, const Words& keys,
                      const Bins& bins,
                      const std::function<std::uint32_t(std::uint32_t)>& bucket_of,
                      bool in_place = false) {
  const auto n = static_cast<std::uint32_t>(keys.size());
  SCOPED_TRACE(testing::Message() << n << " keys in " << bins.count << " buckets");
  const Guarded in{keys};
  const Guarded values{iota(n)};
  const Guarded out = in_place ? in : Guarded::poisoned(keys.size() * 4);
  const Guarded indices = Guarded::poisoned(keys.size() * 4);
  const Guarded offsets = Guarded::poisoned((std::size_t{bins.count} + 1) * 4);
  const TestCount count{n, in_place ? std::optional{n} : std::nullopt};
  MultisplitArgs args{.keys = in, .count = count, .bins = bins, .output_offsets = offsets};
  if (d.output != SortOutput::indices) args.output_keys = out;
  if (d.output != SortOutput::keys) args.output_indices = indices;
  if (d.value.bytes != 0) args.values = values;
  run(context.multisplit(d), args);

  Words order = iota(n);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return bucket_of(keys[i]); });
  Words starts(bins.count + 1);
  for (const std::uint32_t key : keys) ++starts[bucket_of(key) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  EXPECT_TRUE(same(offsets.read<std::uint32_t>(), starts));
  EXPECT_TRUE(!args.output_keys || same(out.read<std::uint32_t>(), permuted(keys, order)));
  EXPECT_TRUE(!args.output_indices || same(indices.read<std::uint32_t>(), order));
  EXPECT_TRUE(!args.values || same(values.read<std::uint32_t>(), order));
}

std::uint32_t second_byte(std::uint32_t key) { return key >> 8U & 255U; }

TEST(MultisplitMatrix, BitFieldWithSilencedTiles) {
  check_multisplit(silenced_tiles(), {.value = u32}, random_integers<std::uint32_t>(64 * T),
                   {.count = 256, .first_bit = 8}, second_byte);
}

TEST(Multisplit, BitFields) {
  for (const std::uint32_t n : {0U, 1U, large_count()}) {
    check_multisplit(tuned(), {}, random_integers<std::uint32_t>(n), {.count = 256, .first_bit = 8},
                     second_byte, n != 1);
  }
  check_multisplit(defaults(), {.output = SortOutput::indices}, iota(9), {1},
                   [](std::uint32_t) { return 0U; });
}

TEST(Multisplit, ManyBucketsByAFunctionThatOverflows) {
  const auto cell = [](std::uint32_t key) { return std::min(key % 5003, 4999U); };
  MultisplitDescriptor d{.binning = Binning::function, .function = {.body = "return x % 5003u;"}};
  for (const SortOutput output :
       {SortOutput::keys, SortOutput::keys_and_indices, SortOutput::indices}) {
    d.output = output;
    d.value = output == SortOutput::keys ? 4 : 0;
    check_multisplit(defaults(), d, random_integers<std::uint32_t>(20'001), {5000}, cell,
                     output == SortOutput::keys);
  }
}

TEST(Multisplit, KeysOutsideTheRangeGoToTheEnds) {
  std::vector<float> depths = random_floats(5000, -2, 12);
  depths[7] = std::numeric_limits<float>::quiet_NaN();
  check_multisplit(defaults(), {.key = f32, .binning = Binning::even},
                   from_bytes<std::uint32_t>(to_bytes(depths)), {10, 0, 10}, [](std::uint32_t key) {
                     const auto x = std::bit_cast<float>(key);
                     return x < 0 ? 0 : x < 9 ? static_cast<std::uint32_t>(x) : 9;
                   });
}

} // namespace
} // namespace upsweep::test
