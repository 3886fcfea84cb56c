#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "support.hpp"

namespace upsweep::host::test {
namespace {

using Words = std::vector<std::uint32_t>;

/// Whole arrays, and runs of about a thousand keys.
constexpr std::uint64_t chunk_sizes[] = {whole, 4004};

template <class Key> Words stable_argsort(const std::vector<Key>& keys, Order order) {
  const auto less = [](Key a, Key b) { return std::isnan(b) ? !std::isnan(a) : a < b; };
  Words indices(keys.size());
  std::iota(indices.begin(), indices.end(), 0U);
  std::stable_sort(indices.begin(), indices.end(), [&](std::uint32_t a, std::uint32_t b) {
    return order == Order::ascending ? less(keys[a], keys[b]) : less(keys[b], keys[a]);
  });
  return indices;
}

template <class T> std::vector<T> gather(const std::vector<T>& elements, const Words& indices) {
  std::vector<T> gathered;
  gathered.reserve(indices.size());
  for (const std::uint32_t index : indices) gathered.push_back(elements[index]);
  return gathered;
}

/// Half are random. The others are extremes that repeat, so ties span runs and chunks.
template <class Key> std::vector<Key> awkward_keys(std::size_t count) {
  using Limit = std::numeric_limits<Key>;
  const Key extremes[] = {Key{0},
                          static_cast<Key>(-Key{0}),
                          Limit::lowest(),
                          Limit::max(),
                          Limit::infinity(),
                          Limit::quiet_NaN(),
                          static_cast<Key>(-Limit::quiet_NaN())};
  auto keys = random_bits<Key>(count);
  for (std::size_t i = 0; i < count; i += 2) keys[i] = extremes[i % std::size(extremes)];
  return keys;
}

template <class Key> class SortByKey : public testing::Test {};
using KeyTypes =
    testing::Types<std::uint8_t, std::int16_t, std::uint32_t, float, std::int64_t, double>;
TYPED_TEST_SUITE(SortByKey, KeyTypes);

TYPED_TEST(SortByKey, IsStableWholeAndInRuns) {
  const auto keys = awkward_keys<TypeParam>(3333);
  const auto values = random_bits<std::uint32_t>(keys.size());
  for (const Order order : {Order::ascending, Order::descending}) {
    const Words expected = stable_argsort(keys, order);
    for (const std::uint64_t chunk_size : chunk_sizes) {
      SCOPED_TRACE(chunk_size);
      const auto sorted = must(shared_device(chunk_size).sort_pairs(keys, values, {order}));
      EXPECT_TRUE(same(sorted.keys, gather(keys, expected)));
      EXPECT_TRUE(same(sorted.values, gather(values, expected)));
    }
  }
}

TYPED_TEST(SortByKey, JoinsRunsByTheSameBitsAsTheDevice) {
  const auto keys = awkward_keys<TypeParam>(2500);
  const auto values = random_bits<std::uint32_t>(keys.size());
  constexpr std::uint32_t width = 8 * sizeof(TypeParam);
  for (const BitRange bits : {BitRange{0, 3}, {width - 5, width}, {2, width - 1}, {4, 4}}) {
    for (const Order order : {Order::ascending, Order::descending}) {
      EXPECT_TRUE(same(must(shared_device(4004).sort_pairs(keys, values, {order, bits})).values,
                       must(shared_device().sort_pairs(keys, values, {order, bits})).values))
          << bits.begin << ':' << bits.end;
    }
  }
}

TEST(Sort, JoinsRunsOfHalfFloats) {
  // Of random bits, one in 32 is a NaN.
  const auto keys = random_bits<std::uint16_t>(3001);
  std::vector<float> widened;
  for (const std::uint16_t key : keys) {
    const int magnitude = key & 0x7fff;
    widened.push_back(magnitude > 0x7c00 ? NAN
                                         : static_cast<float>(key < 0x8000 ? key : -magnitude));
  }
  auto sorted = keys;
  must(sort(shared_device(4004), {.key = f16},
            {.keys = bytes_of(sorted), .output_keys = writable_bytes_of(sorted)}));
  EXPECT_TRUE(same(sorted, gather(keys, stable_argsort(widened, Order::ascending))));
}

TEST(Sort, TakesAnyLengthAroundTheChunkSize) {
  const Device device = shared_device(400);
  for (const std::size_t count : {0, 1, 2, 99, 100, 101, 200, 201, 1001, 3}) {
    const auto keys = awkward_keys<std::uint32_t>(count);
    const Words expected = stable_argsort(keys, Order::ascending);
    EXPECT_TRUE(same(must(device.sort(keys)), gather(keys, expected))) << count;
    EXPECT_TRUE(same(must(device.argsort(keys)), expected)) << count;
  }
}

TEST(Sort, WorksInPlaceWithIndices) {
  const auto keys = awkward_keys<std::uint32_t>(2500);
  const Words expected = stable_argsort(keys, Order::ascending);
  for (const std::uint64_t chunk_size : chunk_sizes) {
    Words sorted = keys;
    Words indices(keys.size());
    must(sort(shared_device(chunk_size), {.output = SortOutput::keys_and_indices},
              {.keys = bytes_of(sorted),
               .output_keys = writable_bytes_of(sorted),
               .output_indices = indices}));
    EXPECT_TRUE(same(sorted, gather(keys, expected)));
    EXPECT_TRUE(same(indices, expected));
  }
}

TEST(Sort, MovesWideValues) {
  const auto keys = awkward_keys<std::uint32_t>(1500);
  const auto values = random_bits<std::array<std::uint32_t, 5>>(keys.size());
  for (const std::uint64_t chunk_size : chunk_sizes) {
    EXPECT_TRUE(same(must(shared_device(chunk_size).sort_pairs(keys, values)).values,
                     gather(values, stable_argsort(keys, Order::ascending))));
  }
}

TEST(Sort, PassesTheAlgorithmOn) {
  const Device device = shared_device();
  EXPECT_EQ(must(device.sort(Words{3, 1, 2}, {.algorithm = Algorithm::four_bit})),
            (Words{1, 2, 3}));
  EXPECT_TRUE(refused(device.sort(Words{1}, {.algorithm = Algorithm::single_pass}), "algorithm"));
}

TEST(Sort, KeepsMemoryUntilTrimmed) {
  const Device device = shared_device();
  const auto keys = random_bits<std::uint32_t>(20000);
  const Words sorted = must(device.sort(keys));
  EXPECT_GT(device.context().workspace().size(), 0U);
  device.trim();
  EXPECT_EQ(device.context().workspace().size(), 0U);
  EXPECT_TRUE(same(must(device.sort(keys)), sorted));
}

TEST(Sort, RefusesBadArraysAndWritesNothing) {
  for (const std::uint64_t chunk_size : {whole, std::uint64_t{8}}) {
    const Device device = shared_device(chunk_size);
    Words keys{4, 3, 2, 1};
    const WritableBytes bytes = writable_bytes_of(keys);
    EXPECT_TRUE(refused(device.sort_pairs(keys, Words{1}), "values has 1 elements"));
    EXPECT_TRUE(refused(device.sort_pairs(keys, std::vector<char>(4)), "multiple of 4"));
    EXPECT_TRUE(refused(sort(device, {}, {.keys = bytes.first(6)}), "whole number"));
    EXPECT_TRUE(refused(sort(device, {}, {.keys = bytes}), "output_keys"));
    EXPECT_TRUE(refused(sort(device, {}, {bytes, bytes, bytes}), "does not ask for it"));
    EXPECT_TRUE(refused(sort(device, {}, {bytes.first(12), {}, bytes.last(12)}), "overlaps keys"));
    EXPECT_TRUE(refused(
        sort(device, {}, {.keys = bytes, .output_keys = bytes, .bits = BitRange{0, 33}}), "bits"));
    EXPECT_EQ(keys, (Words{4, 3, 2, 1}));
  }
}

} // namespace
} // namespace upsweep::host::test
