// What sorts of hundreds of tiles do differently: no bounds in full tiles, and no passes for
// digits that decide nothing.

#include "gpu/sort_case.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Keys = std::vector<std::uint64_t>;

// With one key a thread even a software device serves atomics in order, so the check passes.
constexpr std::uint32_t tile = 256;
constexpr std::uint32_t n = 300 * tile + 77;

ContextOptions long_sort_options() {
  ContextOptions options = base_options();
  for (const Workload workload : {Workload::sort_keys, Workload::sort_pairs, Workload::sort_wide})
    options.routes.push_back({workload, 30, Algorithm::onesweep, tile, 1, false, 4, 16, 3});
  return options;
}

Context long_sorts(bool reverse_ranking = false) {
  ContextOptions options = long_sort_options();
  options.testing.reverse_ranking = reverse_ranking;
  return make_context(options);
}

// Byte i is random if bit i of `varying` is set, and otherwise the same in all keys.
Keys keys_varying_in(std::uint32_t varying, std::uint32_t bytes = 4) {
  std::uint64_t mask = 0;
  for (std::uint32_t byte = 0; byte < bytes; ++byte)
    mask |= (varying >> byte & 1U) * (std::uint64_t{0xff} << (8 * byte));
  Keys keys = random_bits(n, mask);
  for (std::uint64_t& key : keys) key |= 0x3d5a'c401'4e7f'ff00U >> (64 - 8 * bytes) & ~mask;
  return keys;
}

TEST(LongSort, AnyDigitsMayBeConstant) {
  const Context context = long_sorts();
  for (std::uint32_t varying = 0; varying < 16; ++varying) {
    check_sort(context, {{.value = u32}, keys_varying_in(varying), varying % 3 == 0});
    check_sort(context, {{.key = i32, .order = Order::descending}, keys_varying_in(varying), true});
  }
}

TEST(LongSort, WideKeysWithConstantDigits) {
  const Context context = long_sorts();
  for (const std::uint32_t varying : {0x00U, 0x01U, 0x07U, 0x1fU, 0x81U, 0xd2U}) {
    const Keys keys = keys_varying_in(varying, 8);
    check_sort(context, {{.key = f64, .output = SortOutput::indices}, keys});
    // Five passes, which first need a copy.
    check_sort(context, {{.key = u64}, keys, true, BitRange{8, 45}});
  }
}

TEST(LongSort, OneKeyMakesADigitVary) {
  const Context context = long_sorts();
  for (const std::uint32_t odd_one : {0U, n - 1}) {
    Keys keys = keys_varying_in(0);
    keys[odd_one] = odd_one == 0 ? 0xffffffff : 0;
    check_sort(context, {{.value = u32}, keys, true});
  }
}

Keys drawn_from(const Keys& distinct) {
  Keys keys = random_bits(n);
  for (std::uint64_t& key : keys) key = distinct[key % distinct.size()];
  return keys;
}

TEST(LongSort, FewDistinctKeys) {
  const Context context = long_sorts();
  for (const std::uint32_t distinct : {2U, 60U}) {
    const Keys keys = drawn_from(random_bits(distinct, 0xffffffff));
    check_sort(context, {{}, keys, true});
    check_sort(context, {{f32, u32, SortOutput::keys, Order::descending}, keys});
  }
  // Zeros of both signs are one key, and so are NaNs.
  check_sort(context, {{f32}, drawn_from({0, 0x80000000, 0x7fc00001, 0xffc01200, 0x3f801234})});
}

// Buckets of a few keys start and end at every place in a word, and views start within one.
TEST(LongSort, NarrowKeysAreStoredByWords) {
  for (const std::uint32_t count : {n, 3 * tile + 2}) {
    check_sort(long_sorts(),
               {{u8, u32}, random_bits(count, 0x9f), false, {}, count == n ? 0U : 1U});
    check_sort(long_sorts(), {{f16}, random_bits(count, 0xffff), true, {}, count == n ? 1U : 0U});
  }
}

TEST(LongSort, EveryFormIsRightRepairedOrNot) {
  for (const bool reverse_ranking : {false, true}) {
    const Context context = long_sorts(reverse_ranking);
    check_sort(context, {{}, random_bits(n, 0x83030303), true});
    check_sort(context, {{f32, u32}, awkward_keys(f32, n), false, {}, 1});
    check_sort(context, {{.key = f32, .output = SortOutput::indices}, awkward_keys(f32, n)});
    check_sort(context, {{f32}, awkward_keys(f32, n), true});
    check_sort(context, {{u64}, awkward_keys(u64, n)});
    check_sort(context,
               {{.output = SortOutput::indices}, random_bits(n, 0xffff), false, BitRange{2, 13}});
    check_sort(context, {{.key = u16, .value = 12}, awkward_keys(u16, n)});
  }
}

} // namespace
} // namespace upsweep::test
