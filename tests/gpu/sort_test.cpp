#include <algorithm>
#include <array>
#include <cmath>

#include "gpu/sort_case.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
constexpr std::uint32_t T = small_tile;
constexpr std::array algorithms{Algorithm::onesweep, Algorithm::reduce_then_scan,
                                Algorithm::four_bit};

std::vector<std::uint64_t> reversed_keys(std::size_t count) {
  const Words rising = iota(count);
  return {rising.rbegin(), rising.rend()};
}

class SortMatrix : public testing::TestWithParam<Algorithm> {};
INSTANTIATE_TEST_SUITE_P(, SortMatrix, testing::ValuesIn(algorithms));

TEST_P(SortMatrix, KeysAtEveryBoundary) {
  for (const std::uint32_t n : {0U, 1U, 3U, T - 1, T, T + 1, T + 100, 5U, 9 * T + 7}) {
    const SortDescriptor keys{.key = i32, .algorithm = GetParam()};
    check_sort(small_tiles(), {keys, awkward_keys(i32, n), n % 2 == 0, {}, n % 3});
  }
  check_sort(small_tiles(), {{.algorithm = GetParam()}, reversed_keys(256)});
}

TEST_P(SortMatrix, PairsAreStable) {
  SortDescriptor pairs{.value = u32, .algorithm = GetParam()};
  for (const std::uint64_t mask : {0x0U, 0x1U, 0x01010101U, 0xffffffffU}) {
    check_sort(small_tiles(), {pairs, random_bits(8192 + mask % 5, mask), mask == 1});
    pairs.order = pairs.order == Order::ascending ? Order::descending : Order::ascending;
  }
}

TEST_P(SortMatrix, GpuCountsLeaveTheTailAlone) {
  for (const std::uint32_t count : {0U, 1U, T + 1, 3 * T, 0xffffffffU}) {
    check_sort(small_tiles(), {.descriptor = {.value = u32, .algorithm = GetParam()},
                               .keys = awkward_keys(u32, 3 * T + 5),
                               .in_place = count != 1,
                               .gpu_count = count});
  }
}

TEST(SortAutoMatrix, DefaultRoutes) {
  for (const std::uint32_t n : {1000U, large_count()}) {
    check_sort(defaults(), {{.value = u32}, awkward_keys(u32, n), true});
  }
}

TEST(SortAutoMatrix, SilencedTiles) {
  check_sort(silenced_tiles(), {{.value = u32}, awkward_keys(u32, 64 * T)});
}

TEST(Sort, TunedRoutes) {
  for (const std::uint32_t n : {1024U, 4000U, large_count()}) {
    check_sort(tuned(), {{}, awkward_keys(u32, n), true});
    check_sort(tuned(), {{.value = u32}, random_bits(n, 0x0f0f0f0f), false, {}, 1});
  }
}

TEST(Sort, LargestTunedTiles) {
  for (const Type type : {u32, f32, u64}) {
    const auto keys = awkward_keys(type, device().facts().software ? 4'200'000 : 17'000'000);
    check_sort(tuned(), {.descriptor = {.key = type}, .keys = keys, .gpu_count = large_count()});
  }
}

TEST(Sort, EveryKeyTypeInBothOrders) {
  for (const TypeInfo& key : all_types) {
    for (const Order order : {Order::ascending, Order::descending}) {
      const bool in_place = order == Order::descending;
      check_sort(small_tiles(), {{key.type, u32, SortOutput::keys, order},
                                 awkward_keys(key.type, 3 * T + 1),
                                 in_place,
                                 {},
                                 in_place ? 1U : 0U});
    }
  }
}

TEST(Sort, EveryKindOfKeyInOneWorkgroup) {
  for (const Type key : {i8, f16, f32, f64}) {
    check_sort(defaults(),
               {{.key = key, .output = SortOutput::keys_and_indices, .order = Order::descending},
                awkward_keys(key, 777),
                true,
                {},
                3});
  }
  check_sort(defaults(), {{.value = 12}, awkward_keys(u32, 1000), true});
  check_sort(defaults(), {.descriptor = {.output = SortOutput::indices},
                          .keys = awkward_keys(u32, 1000),
                          .gpu_count = 10});
}

// Evenly spread keys are ranked by bins, and the rest by as many digits as vary.
TEST(BlockSortMatrix, SpreadAndCrowdedKeys) {
  for (const std::uint64_t mask : {0xffffffffU, 0x1ffU, 0x8000ffffU, 0x703U, 0U}) {
    std::vector<std::uint64_t> keys = random_bits(777, mask);
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = i % 5 == 4 ? keys[i / 2] : keys[i];
    for (std::uint64_t& key : keys) key ^= 0x41200000;
    check_sort(defaults(), {{.key = i32, .order = Order::descending}, keys, true});
    check_sort(defaults(), {{f32, u32}, keys});
    check_sort(defaults(), {{f32, u32}, keys, true, BitRange{1, 20}});
  }
}

// Tiles of 384 keys are no power of two.
TEST(BlockSortMatrix, TilesAreMerged) {
  ContextOptions options = base_options();
  for (const Workload workload : {Workload::sort_keys, Workload::sort_pairs, Workload::sort_wide})
    options.routes.push_back({workload, 30, Algorithm::merge, 128, 3});
  const Context context = make_context(options);
  for (const std::uint32_t n : {1U, 384U, 385U, 20U * 384}) {
    check_sort(context, {{.value = u32}, random_bits(n, 0x80000103), true});
  }
  check_sort(context, {{}, random_bits(5000, 0xffffffff), false, {}, 1});
  for (const std::uint32_t count : {0U, 9U, 3001U})
    check_sort(context, {{.value = u32}, random_bits(5000, 0xfff), true, {}, 0, count});
  check_sort(context,
             {{f32, 12, SortOutput::keys, Order::descending}, awkward_keys(f32, 5000), true});
  check_sort(context, {{.key = f64, .output = SortOutput::indices}, awkward_keys(f64, 3000)});
  check_sort(
      context,
      {{i16, {}, SortOutput::keys_and_indices}, awkward_keys(i16, 3001), true, BitRange{3, 16}, 1});
}

TEST(Sort, Indices) {
  for (const SortOutput output : {SortOutput::keys_and_indices, SortOutput::indices}) {
    for (const std::uint32_t end : {8U, 16U, 18U, 24U, 32U}) {
      check_sort(small_tiles(),
                 {{.output = output}, awkward_keys(u32, 2 * T + 9), end == 24, BitRange{0, end}});
    }
  }
}

TEST(Sort, IndicesOfFloats) {
  for (const Type key : {f16, f32}) {
    check_sort(small_tiles(),
               {{key, {}, SortOutput::indices, Order::descending}, awkward_keys(key, 3 * T + 1)});
  }
  check_sort(
      small_tiles(),
      {{f32, {}, SortOutput::indices}, awkward_keys(f32, 3 * T + 1), false, BitRange{13, 32}});
}

TEST(Sort, NansMayComeLastInADescendingOrder) {
  const auto check = [](auto zero, Type type) {
    using Float = decltype(zero);
    const Float nan = std::numeric_limits<Float>::quiet_NaN(),
                infinity = std::numeric_limits<Float>::infinity();
    const Float choices[] = {nan, -nan, infinity, -infinity, zero, -zero, 1, -2, 3};
    for (const Context* context : {&defaults(), &small_tiles()}) {
      std::vector<Float> keys;
      for (const std::uint32_t x : random_integers<std::uint32_t>(1000))
        keys.push_back(choices[x % 9]);
      const Guarded in{keys}, out = Guarded::poisoned(4000);
      run(context->sort({type, {}, SortOutput::indices, Order::descending, {}, true}),
          {.keys = in, .count = 1000, .output_indices = out});
      std::vector<std::uint32_t> order = iota(1000);
      std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
        return keys[a] > keys[b] || (std::isnan(keys[b]) && !std::isnan(keys[a]));
      });
      EXPECT_TRUE(same(out.read<std::uint32_t>(), order));
    }
  };
  check(0.0F, f32);
  check(0.0, f64);
}

TEST(Sort, DescendingIsStable) {
  const Guarded keys{Words{1, 2, 1, 2}};
  const Guarded indices = Guarded::poisoned(16);
  run(defaults().sort({.output = SortOutput::indices, .order = Order::descending}),
      {.keys = keys, .count = 4, .output_indices = indices});
  EXPECT_EQ(indices.read<std::uint32_t>(), (Words{1, 3, 0, 2}));
}

TEST(Sort, WideValues) {
  for (const std::uint32_t bytes : {8U, 12U, 260U}) {
    check_sort(small_tiles(),
               {{.value = bytes}, awkward_keys(u32, 2 * T + 3), bytes == 12, BitRange{0, 24}});
  }
}

TEST(Sort, BitRanges) {
  for (const BitRange bits : {BitRange{3, 4}, {5, 18}, {1, 32}, {24, 32}}) {
    for (const Type key : {i32, f32}) {
      check_sort(small_tiles(),
                 {{.key = key}, awkward_keys(key, 2 * T + 1), bits.begin != 1, bits});
    }
  }
  for (const BitRange bits : {BitRange{27, 45}, {60, 64}}) {
    check_sort(small_tiles(), {{f64, u32}, awkward_keys(f64, T + 1), true, bits});
  }
}

TEST(Sort, EmptyBitRangeCopies) {
  for (const std::uint32_t n : {3U, 100'000U}) {
    for (const bool in_place : {false, true}) {
      check_sort(defaults(), {{.value = u32}, reversed_keys(n), in_place, BitRange{0, 0}});
    }
    check_sort(defaults(),
               {{.output = SortOutput::indices}, reversed_keys(n), false, BitRange{32, 32}});
  }
}

TEST(Sort, OtherAlgorithmsTakeEveryForm) {
  for (const Algorithm algorithm : {Algorithm::reduce_then_scan, Algorithm::four_bit}) {
    check_sort(
        small_tiles(),
        {{f64, 8, SortOutput::keys, Order::descending, algorithm}, awkward_keys(f64, T + 9), true});
    check_sort(small_tiles(), {{i8, {}, SortOutput::indices, Order::ascending, algorithm},
                               awkward_keys(i8, T + 9)});
  }
}

TEST(Sort, FailedChecksAreRepaired) {
  ContextOptions options = small_tile_options();
  options.testing.reverse_ranking = true;
  const Context reversed = make_context(options);
  check_sort(reversed, {{}, random_bits(5 * T + 1, 0x03030303)});
  check_sort(reversed, {{}, awkward_keys(u32, 2 * T), true, BitRange{4, 10}});
  check_sort(reversed, {{.key = f32}, awkward_keys(f32, 2 * T + 1)});
  check_sort(reversed, {{.value = u32}, random_bits(3 * T + 1, 7)});
}

TEST(Sort, FailedChecksAreRepairedInOneWorkgroup) {
  ContextOptions options = base_options();
  for (const Workload workload : {Workload::sort_keys, Workload::sort_pairs})
    options.routes.push_back({workload, 10, Algorithm::one_workgroup, 256, 4});
  options.testing.reverse_ranking = true;
  const Context reversed = make_context(options);
  for (const std::uint32_t n : {2U, 1000U, 1024U}) {
    check_sort(reversed, {{.value = u32}, random_bits(n, 0x30003), true, BitRange{0, 24}});
    check_sort(make_context(options), {{}, random_bits(n, 0x30003), true});
  }
}

// In the first pass these tie with the last tile's padding, and must not be dropped for it.
TEST(Sort, KeysThatTieWithPadding) {
  ContextOptions options = small_tile_options();
  options.testing.reverse_ranking = true;
  check_sort(make_context(options), {{}, std::vector<std::uint64_t>(7, 0xff)});
}

// With one key a thread even a software device serves atomics in order, so the check passes.
TEST(Sort, RankingByAtomicsThatHolds) {
  ContextOptions options = base_options();
  options.routes.push_back({Workload::sort_wide, 8, Algorithm::one_workgroup, 256, 1});
  for (const Workload workload : {Workload::sort_keys, Workload::sort_pairs}) {
    options.routes.push_back({workload, 30, Algorithm::onesweep, 256, 1});
  }
  const Context context = make_context(options);
  check_sort(context, {{}, awkward_keys(u32, 2000)});
  check_sort(context, {{.value = u32}, awkward_keys(u32, 2000)});
  check_sort(context, {{.key = f32}, awkward_keys(f32, 2000)});
  check_sort(context, {{f64, u32}, awkward_keys(f64, 200), true, BitRange{29, 64}});
}

TEST(Sort, LastTileStaysInside) {
  for (const Context* context : {&defaults(), &small_tiles()}) {
    for (const Words& input : {Words{9, 7, 8, 0, 0, 0}, Words{9, 7, 8}}) {
      const auto buffer = ok(device().upload(input));
      run(context->sort({}), {.keys = buffer, .count = 3});
      Words expected = input;
      std::sort(expected.begin(), expected.begin() + 3);
      EXPECT_EQ(ok(device().read<std::uint32_t>(buffer, input.size())), expected);
    }
  }
}

TEST(Sort, InterleavedKeysAndValues) {
  struct Record {
    std::uint32_t before, key, value;
    bool operator==(const Record&) const = default;
  };
  std::vector<Record> records;
  for (const std::uint32_t key : random_integers<std::uint32_t>(3 * T + 1, 0xfff0fff)) {
    records.push_back({7, key, static_cast<std::uint32_t>(records.size())});
  }
  const Guarded buffer{records};
  const View all = buffer.view();
  run(small_tiles().sort({.value = u32}),
      {.keys = View{all.buffer, all.offset + offsetof(Record, key)}.strided(sizeof(Record)),
       .values = View{all.buffer, all.offset + offsetof(Record, value)}.strided(sizeof(Record)),
       .count = records.size()});
  std::ranges::stable_sort(records, {}, &Record::key);
  EXPECT_TRUE(same(buffer.read<Record>(), records));
}

TEST(Sort, NothingVanishesOverFrames) {
  const std::uint32_t n = 10'000;
  const auto keys = ok(device().buffer(n * sizeof(std::uint32_t)));
  const Guarded values{iota(n)};
  const BoundCall frame =
      ok(ok(defaults().sort({.value = u32})).bind({.keys = keys, .values = values, .count = n}));
  const std::uint32_t frames = 1000;
  const Words pool = random_integers<std::uint32_t>(n + frames);
  for (std::uint32_t index = 0; index < frames; ++index) {
    ok(device().write(keys, std::span{pool}.subspan(index, n)));
    ok(device().submit(frame));
  }
  Words seen = values.read<std::uint32_t>();
  EXPECT_TRUE(seen != iota(n));
  std::ranges::sort(seen);
  EXPECT_TRUE(same(seen, iota(n)));
}

} // namespace
} // namespace upsweep::test
