// The hybrid sort's shortcut, and each way out of it.

#include <algorithm>

#include "gpu/sort_case.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Keys = std::vector<std::uint64_t>;
constexpr std::uint32_t n = 65'000;

// A stand-in for a kernel shows whether the result depends on it.
Context hybrid(const std::string& disabled_kernel = "") {
  ContextOptions options = base_options();
  for (const Workload workload : {Workload::sort_keys, Workload::sort_pairs, Workload::sort_wide}) {
    options.routes.push_back({workload, 30, Algorithm::hybrid, 256, 4, device().facts().software});
  }
  if (!disabled_kernel.empty()) options.testing.shaders[disabled_kernel] = "fn run(group: u32) {}";
  return make_context(options);
}

bool takes_shortcut(Type type, const Keys& keys) {
  const SortCase test{{.key = type, .output = SortOutput::indices}, keys};
  const Guarded in{pack_keys(type, keys)};
  const Guarded out = Guarded::poisoned(keys.size() * 4);
  run(hybrid("sort/finish.wgsl").sort(test.descriptor),
      {.keys = in, .count = keys.size(), .output_indices = out});
  return out.read<std::uint32_t>() != expected_order(test, keys.size());
}

// Evenly spread, with some keys equal and some that differ only in their lowest bit.
Keys even_keys(std::uint64_t mask) {
  Keys keys = random_bits(n, mask);
  for (std::size_t i = 0; i + 3000 < n; i += 50) keys[i + 3000] = keys[i] ^ (i / 50 % 2);
  return keys;
}

TEST(HybridMatrix, EvenKeys) {
  check_sort(hybrid(), {{.value = u32}, even_keys(0xffffffff), true});
}

TEST(Hybrid, EveryForm) {
  const Context context = hybrid();
  check_sort(
      context,
      {{i32, u32, SortOutput::keys, Order::descending}, even_keys(0xffffffff), false, {}, 1});
  check_sort(context, {{.output = SortOutput::indices}, even_keys(0xffffffff)});
  check_sort(context, {{.key = u64}, even_keys(~std::uint64_t{0}), true});
  check_sort(context, {{i64, {}, SortOutput::keys_and_indices, Order::descending},
                       even_keys(~std::uint64_t{0})});
}

TEST(Hybrid, OnlyEvenKeysTakeTheShortcut) {
  EXPECT_TRUE(takes_shortcut(u32, even_keys(0xffffffff)));
  EXPECT_FALSE(takes_shortcut(u32, even_keys(0x7fffffff)));
  EXPECT_FALSE(takes_shortcut(u32, even_keys(0xff00ffff)));
}

// Each digit alone looks even, but they are copies of one another, so bins are long.
TEST(Hybrid, KeysThatOnlyLookEven) {
  Keys keys = random_bits(n, 0xffffffff);
  for (std::uint64_t& key : keys) {
    if (key >> 31U != 0) key = (key & 0xff0000ff) | (key >> 24U) * 0x010100;
    if (key >> 31U == 0) key &= ~std::uint64_t{0x800000};
  }
  EXPECT_TRUE(takes_shortcut(u32, keys));
  for (const bool in_place : {false, true}) check_sort(hybrid(), {{.value = u32}, keys, in_place});
  check_sort(hybrid(), {{}, keys, true});
  check_sort(hybrid(), {{.output = SortOutput::indices}, keys});
  check_sort(hybrid(), {{.output = SortOutput::keys_and_indices}, keys, true});

  // Only one of the two arrays is in place.
  const std::vector<std::uint32_t> order = expected_order({{}, keys}, n);
  for (const bool keys_stay : {false, true}) {
    const Guarded in_keys{pack_keys(u32, keys)};
    const Guarded in_values{iota(n)};
    const Guarded out = Guarded::poisoned(n * 4);
    SortArgs args{in_keys, in_values, n};
    (keys_stay ? args.output_values : args.output_keys) = out;
    run(hybrid().sort({.value = u32}), args);
    EXPECT_TRUE(same((keys_stay ? out : in_values).read<std::uint32_t>(), order));
  }
}

// With more than 256 buckets, two digits that are copies make some far too large.
TEST(Hybrid, BucketsThatOverflow) {
  Keys keys = random_bits(524'000, 0xffffffff);
  for (std::uint64_t& key : keys) key = (key & 0xff7fffff) | (key >> 31U << 23U);
  EXPECT_TRUE(takes_shortcut(u32, keys));
  check_sort(hybrid(), {{.value = u32}, keys, true});
}

} // namespace
} // namespace upsweep::test
