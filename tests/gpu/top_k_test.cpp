// Top-k and the n-th element against a stable sort by the standard library, through each of its
// methods.

#include <algorithm>
#include <bit>
#include <limits>

#include "gpu/sort_case.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Keys = std::vector<std::uint64_t>;
using Words = std::vector<std::uint32_t>;

struct TopKCase {
  TopKDescriptor descriptor;
  Keys keys;
  std::uint32_t k = 0;
  std::uint32_t row_length = 0;
  std::optional<std::uint32_t> gpu_count;
  std::optional<std::uint32_t> gpu_k;
  std::uint32_t shift = 0; ///< Elements by which the keys are offset.
  Bytes stored;            ///< What the descriptor's transform computes the keys from.
};

void check_top_k(const Context& context, const TopKCase& test) {
  const Type type = test.descriptor.key;
  const bool largest = test.descriptor.largest;
  const auto capacity = static_cast<std::uint32_t>(test.keys.size());
  const std::uint32_t n = test.gpu_count.value_or(capacity);
  SCOPED_TRACE(testing::Message() << "top " << test.k << " of " << n << " " << name(type)
                                  << ", rows of " << test.row_length);
  const std::uint32_t length = test.row_length != 0 ? test.row_length : capacity;
  const std::size_t room = std::size_t{(capacity + length - 1) / length} * test.k + 1;
  Words columns = from_bytes<std::uint32_t>(Bytes(room * 4, poison));
  Keys best = from_bytes<std::uint64_t>(Bytes(room * 8, poison));
  for (std::uint32_t first = 0; first < n; first += length) {
    const SortCase row{
        {.key = type, .order = largest ? Order::descending : Order::ascending},
        {test.keys.begin() + first, test.keys.begin() + std::min(n, first + length)}};
    const Words order = expected_order(row, row.keys.size());
    const std::size_t results = std::min({n - first, test.k, test.gpu_k.value_or(test.k)});
    for (std::size_t i = 0, at = std::size_t{first / length} * test.k; i < results; ++i, ++at) {
      columns[at] = order[i];
      best[at] = row.keys[order[i]];
    }
  }
  const Guarded in{test.stored.empty() ? pack_keys(type, test.keys) : test.stored,
                   test.shift * size_of(type)};
  const Guarded out = Guarded::poisoned(room * size_of(type));
  const Guarded indices = Guarded::poisoned(room * 4);
  const Guarded gpu_k{Words{test.gpu_k.value_or(0)}};
  const TestCount count{n, test.gpu_count ? std::optional{capacity} : std::nullopt};
  run(context.top_k(test.descriptor),
      {in, count, test.k, test.row_length, out, indices, test.gpu_k ? gpu_k.view() : View{}});
  EXPECT_TRUE(same(indices.read<std::uint32_t>(), columns));
  EXPECT_TRUE(same(out.read<std::byte>(), pack_keys(type, best)));
}

// Small inputs take the methods of the longest: the sieve, or many workgroups and a guessed
// bracket.
const Context& as_if_long() {
  static const Context context = [] {
    ContextOptions options = base_options();
    options.thresholds = {
        {"top_k_sieved_keys", 0}, {"top_k_sieved_row", 8192}, {"top_k_sieve_pairs", 99999},
        {"top_k_short_pick", 0},  {"top_k_lone_row", 0},      {"top_k_long_row", 0},
        {"top_k_spare_keys", 10}, {"streaming_threads", 128}, {"resident_threads", 4096}};
    return make_context(options);
  }();
  return context;
}

// Picked or sieved, selected, and sorted whole.
constexpr std::uint32_t each_method[] = {33, 2500, 30'000};

TEST(TopKMatrix, EachMethod) {
  for (const std::uint32_t k : {33U, 1500U}) {
    check_top_k(defaults(), {{u32}, random_bits(30'001, 0xfff), k});
    check_top_k(as_if_long(), {{u32}, random_bits(50'001, 0xfff), k});
  }
  check_top_k(defaults(), {{u32}, random_bits(10'003, 0xff), 8, 256});
  check_top_k(defaults(), {{u32}, random_bits(10'003, 0xff), 40, 100});
}

TEST(TopK, AnyK) {
  const std::uint32_t n = 2 * large_count();
  for (const std::uint32_t k : {0U, 1U, 64U, 129U, 1024U, n / 2, n})
    check_top_k(defaults(), {{u32}, random_bits(n, ~0U), k});
  check_top_k(defaults(), {{u32}, {5, 7, 7}, 2});
  check_top_k(as_if_long(), {{u32}, random_bits(300'001, 0xffff), 200});
}

TEST(TopK, AnyType) {
  for (const TopKDescriptor& d : {TopKDescriptor{f32, true},
                                  {f32, false},
                                  {f64, true},
                                  {i64, false},
                                  {f16, true},
                                  {i8, false}}) {
    for (const std::uint32_t k : {33U, 1500U})
      check_top_k(as_if_long(), {d, awkward_keys(d.key, 50'001), k});
    check_top_k(defaults(), {d, awkward_keys(d.key, 20'001), 1500, 9999});
    check_top_k(defaults(), {d, awkward_keys(d.key, 1001), 200, 250});
  }
}

// The worst key is also what pads a short row.
TEST(TopK, OrderedEqualAndMaskedKeys) {
  const auto masked = std::bit_cast<std::uint32_t>(-std::numeric_limits<float>::infinity());
  const std::uint32_t n = 50'001;
  const Words rising = iota(n);
  Keys few_left(n, masked);
  for (std::uint32_t i = 7; i < n; i += 2500) few_left[i] = i;
  for (const Keys& keys : {Keys(rising.begin(), rising.end()), Keys(rising.rbegin(), rising.rend()),
                           Keys(n, masked), few_left}) {
    for (const std::uint32_t k : each_method) {
      check_top_k(defaults(), {{f32}, keys, k});
      check_top_k(as_if_long(), {{f32}, keys, k});
    }
  }
}

TEST(TopK, AGuessThatMisses) {
  ContextOptions options = base_options();
  options.thresholds = {{"top_k_long_row", 0},    {"top_k_lone_row", 0},
                        {"top_k_most_picked", 0}, {"top_k_sieved_row", max_count},
                        {"top_k_spare_keys", 0},  {"streaming_threads", 128}};
  const Context context = make_context(options);
  // The sample holds only common keys, and the k-th is far better than those.
  for (const Type type : {u32, u64}) {
    Keys keys = random_bits(200'000, 0xffff);
    for (std::size_t i = 1; i < keys.size(); i += 20'000) keys[i] += 1U << 30U;
    for (std::uint64_t& key : keys) key <<= size_of(type) * 8 - 32;
    check_top_k(context, {{type}, keys, 5});
  }
  // With a k of nearly half, about one row in 20 has its k-th key past the guess.
  check_top_k(context, {{u32}, random_bits(200'000, ~0U), 950, 2000});
}

// Runs of equal keys meet a limit together, which is too much for lists of half the size.
TEST(TopK, ListsThatOverflow) {
  ContextOptions options = base_options();
  options.thresholds = {{"top_k_list_slots", 1}, {"top_k_short_pick", 0}};
  const Context context = make_context(options);
  Keys keys = random_bits(120'000, ~0U);
  check_top_k(context, {{u32}, keys, 2, 64});
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = keys[i / 4 * 4];
  check_top_k(context, {{u32}, keys, 256, 60'000});
}

TEST(TopK, Rows) {
  for (const auto& [length, k] : {std::pair{1U, 1U},
                                  {2U, 1U},
                                  {7U, 3U},
                                  {7U, 7U},
                                  {64U, 2U},
                                  {300U, 100U},
                                  {1000U, 300U},
                                  {5001U, 5U},
                                  {5001U, 600U}}) {
    check_top_k(defaults(), {{u32}, random_bits(40'010, 0xfff), k, length});
    check_top_k(as_if_long(), {.descriptor = {u32},
                               .keys = random_bits(40'010, 0xfff),
                               .k = k,
                               .row_length = length,
                               .shift = 1});
  }
}

TEST(TopK, CountOnTheGpu) {
  for (const std::uint32_t k : each_method) {
    for (const std::uint32_t count : {0U, 4U, 31'000U})
      check_top_k(as_if_long(), {{u32}, random_bits(50'003, 0xffff), k, 0, count});
  }
  for (const std::uint32_t k : {5U, 500U}) {
    check_top_k(defaults(), {{u32}, random_bits(50'003, 0xffff), k, 10'000, 20'003});
    check_top_k(as_if_long(), {{u32}, random_bits(50'003, 0xffff), k, 10'000, 20'003});
  }
}

TEST(TopK, KOnTheGpu) {
  for (const std::uint32_t k : {33U, 1500U}) {
    for (const std::uint32_t gpu_k : {0U, 20U, ~0U}) {
      check_top_k(defaults(), {{u32}, random_bits(20'003, 0xffff), k, 5000, {}, gpu_k});
      check_top_k(as_if_long(), {{u32}, random_bits(20'003, 0xffff), k, 10'000, {}, gpu_k});
    }
  }
}

// Bytes become 16-bit keys, and so have bits to be cut off.
TEST(TopK, ComputedKeys) {
  const Keys bytes = random_bits(50'001, 0xff);
  TopKCase test{.descriptor = {u16, true, {"u8", "return x * 999u + i % 7u;"}},
                .keys = bytes,
                .stored = pack_keys(u8, bytes)};
  for (std::size_t i = 0; i < bytes.size(); ++i) test.keys[i] = (bytes[i] * 999 + i % 7) & 0xffffU;
  for (const auto& [length, k] : {std::pair{0U, 33U}, {5001U, 600U}, {600U, 500U}}) {
    test.row_length = length;
    test.k = k;
    check_top_k(as_if_long(), test);
  }
}

struct NthCase {
  NthElementDescriptor descriptor;
  Keys keys;
  std::uint32_t row_length = 0;
  std::optional<std::uint32_t> gpu_count; ///< Then n is on the GPU too.
};

void check_nth(const Context& context, const NthCase& test) {
  const Type type = test.descriptor.key;
  const auto capacity = static_cast<std::uint32_t>(test.keys.size());
  const std::uint32_t count = test.gpu_count.value_or(capacity);
  const std::uint32_t length = test.row_length != 0 ? test.row_length : capacity;
  const std::size_t room = (capacity + length - 1) / length + 1;
  std::vector<Words> orders;
  for (std::uint32_t first = 0; first < count; first += length) {
    const SortCase row{
        {.key = type, .order = test.descriptor.largest ? Order::descending : Order::ascending},
        {test.keys.begin() + first, test.keys.begin() + std::min(count, first + length)}};
    orders.push_back(expected_order(row, row.keys.size()));
  }
  const Guarded in{pack_keys(type, test.keys), size_of(type)};
  for (const std::uint32_t n : {0U, length / 7, length / 2, length - 1}) {
    SCOPED_TRACE(testing::Message()
                 << n << " of " << count << " " << name(type) << ", rows of " << test.row_length);
    Words columns = from_bytes<std::uint32_t>(Bytes(room * 4, poison));
    Keys found = from_bytes<std::uint64_t>(Bytes(room * 8, poison));
    for (std::size_t row = 0; row < orders.size(); ++row) {
      columns[row] = orders[row][std::min<std::size_t>(n, orders[row].size() - 1)];
      found[row] = test.keys[row * length + columns[row]];
    }
    const Guarded out = Guarded::poisoned(room * size_of(type));
    const Guarded indices = Guarded::poisoned(room * 4);
    const Guarded gpu_n{Words{n}};
    const TestCount given{count, test.gpu_count ? std::optional{capacity} : std::nullopt};
    run(context.nth_element(test.descriptor),
        {in, given, test.gpu_count ? NthElementArgs::left_out : n, test.row_length, out, indices,
         test.gpu_count ? gpu_n.view() : View{}});
    EXPECT_TRUE(same(indices.read<std::uint32_t>(), columns));
    EXPECT_TRUE(same(out.read<std::byte>(), pack_keys(type, found)));
  }
}

// By the network, by a sort, by one workgroup and by many.
TEST(NthElementMatrix, EachMethod) {
  for (const std::uint32_t length : {9U, 700U, 9999U})
    check_nth(defaults(), {{u32}, random_bits(20'001, 0xff), length});
  check_nth(as_if_long(), {{u32}, random_bits(50'001, 0xfff)});
}

TEST(NthElement, AnyTypeDistinctOrEqual) {
  for (const NthElementDescriptor& d :
       {NthElementDescriptor{f32, true}, {f64, false}, {f16, false}, {i8, true}}) {
    check_nth(as_if_long(), {d, awkward_keys(d.key, 50'001), 20'001});
  }
  check_nth(as_if_long(), {{u32}, random_bits(50'001, ~0U)});
  check_nth(as_if_long(), {{u32}, Keys(50'001, ~0U)});
}

TEST(NthElement, CountAndPlaceOnTheGpu) {
  for (const std::uint32_t count : {0U, 4U, 31'000U}) {
    for (const std::uint32_t length : {0U, 9U})
      check_nth(as_if_long(), {{u32}, random_bits(50'003, 0xffff), length, count});
  }
}

} // namespace
} // namespace upsweep::test
