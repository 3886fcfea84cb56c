// Select, partition, unique, run-length encoding, gather, scatter and indirect arguments.

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
constexpr std::uint32_t T = small_tile;

Guarded word_output(std::size_t count, std::uint32_t shift = 0) {
  return Guarded::poisoned(count * 4, shift);
}

void check_select_even(const Context& context, const Words& input, bool partition = false,
                       std::optional<std::uint32_t> gpu_count = {}) {
  const auto capacity = static_cast<std::uint32_t>(input.size());
  SCOPED_TRACE(testing::Message() << gpu_count.value_or(capacity) << " of " << capacity);
  const Guarded in{input, 4};
  const Guarded out = word_output(capacity, 8);
  const Guarded indices = word_output(capacity);
  const Guarded kept = word_output(1);
  const TestCount count{gpu_count.value_or(capacity),
                        gpu_count ? std::optional{capacity} : std::nullopt};
  run(context.select({.predicate = "return x % 2u == 0u;", .partition = partition}),
      {.input = in,
       .count = count,
       .output = out,
       .output_indices = indices,
       .output_count = kept});

  Words order = iota(std::min(gpu_count.value_or(capacity), capacity));
  const auto rest =
      std::ranges::stable_partition(order, [&](std::uint32_t i) { return input[i] % 2 == 0; });
  EXPECT_EQ(kept.read<std::uint32_t>()[0], order.size() - rest.size());
  if (!partition) order.resize(order.size() - rest.size());
  EXPECT_TRUE(same(indices.read<std::uint32_t>(order.size()), order));
  EXPECT_TRUE(same(out.read<std::uint32_t>(order.size()), permuted(input, order)));
}

TEST(SelectMatrix, EveryBoundary) {
  for (const std::uint32_t n : {0U, 1U, T - 1, T, T + 1, 64 * T}) {
    check_select_even(silenced_tiles(), random_integers<std::uint32_t>(n));
  }
  check_select_even(silenced_tiles(), Words(64, 2));
  check_select_even(silenced_tiles(), Words(3 * T, 1));
}

TEST(SelectMatrix, PartitionWithGpuCounts) {
  for (const std::uint32_t count : {0U, 1U, T + 1, ~0U}) {
    check_select_even(small_tiles(), random_integers<std::uint32_t>(5 * T + 1), true, count);
  }
}

// A compiler may round a predicate's floats differently in each of its two kernels.
TEST(Select, APartitionStaysInsideIfItsCountKeepsMore) {
  ContextOptions options = small_tile_options();
  options.testing.shaders["kernels/compact_count.wgsl"] =
      "fn run(tile: u32) { totals_write(tile, array(1u)); }";
  const Guarded in{iota(2 * T + 4)};
  const TestCount count{2 * T, 2 * T + 4};
  const Guarded out = word_output(2 * T + 4);
  const Guarded kept = word_output(1);
  run(make_context(options).select({.predicate = "return false;", .partition = true}),
      {.input = in, .count = count, .output = out, .output_count = kept});
  EXPECT_EQ(out.read<std::uint32_t>(2 * T)[2], 0U);
}

// The output starts `shift` bytes into a word, and has room for `room` elements.
template <class T>
void check_select_narrow(const Context& context, std::uint32_t n, std::uint32_t one_in,
                         std::uint32_t shift = 0, std::uint32_t room = ~0U) {
  SCOPED_TRACE(testing::Message() << "one in " << one_in << " of " << n << ", room for " << room);
  const std::vector<T> input = random_integers<T>(n);
  std::vector<T> expected;
  for (std::uint32_t i = 0; i < n; ++i) {
    if ((input[i] + i) % one_in == 0) expected.push_back(input[i]);
  }
  room = std::min(room, n);
  const Guarded in{input, shift};
  const Guarded out = Guarded::poisoned(room * sizeof(T), shift);
  const Guarded kept = word_output(1);
  const std::vector<T> before = out.read<T>();
  run(context.select(
          {.type = type_of<T>, .predicate = core::cat("return (x + i) % ", one_in, "u == 0u;")}),
      {.input = in, .count = n, .output = out, .output_count = kept});
  EXPECT_EQ(kept.read<std::uint32_t>()[0], expected.size());
  expected.resize(std::min<std::size_t>(expected.size(), room));
  expected.insert(expected.end(), before.begin() + std::ssize(expected), before.end());
  EXPECT_TRUE(same(out.read<T>(), expected));
}

TEST(SelectMatrix, NarrowElementsArePackedIntoWords) {
  for (const std::uint32_t n : {1U, 2 * T, 9 * T + 3}) {
    check_select_narrow<std::uint8_t>(silenced_tiles(), n, 3);
    check_select_narrow<std::uint16_t>(silenced_tiles(), n, 2);
  }
}

TEST(Select, NarrowElementsAtAnyOffsetAndDensity) {
  for (const std::uint32_t one_in : {1U, 2U, 5000U}) {
    check_select_narrow<std::uint8_t>(tuned_for_long_inputs(), 100'001, one_in);
    check_select_narrow<std::uint16_t>(tuned_for_long_inputs(), 100'001, one_in);
    check_select_narrow<std::uint8_t>(defaults(), 30'001, one_in, 3, 9'002);
    check_select_narrow<std::uint16_t>(tuned(), 30'001, one_in, 2, 9'001);
  }
}

TEST(Select, HalvesTakeAHierarchyOfMoreTilesThanOneFolds) {
  ContextOptions options = long_input_options();
  options.thresholds = {{"packed_look_back_items", 32}, {"totals_per_thread", 1}};
  check_select_narrow<std::uint16_t>(make_context(options), 1'100'001, 2);
}

TEST(Select, DefaultAndTunedRoutes) {
  for (const Context* context : {&defaults(), &tuned(), &tuned_for_long_inputs()}) {
    check_select_even(*context, random_integers<std::uint32_t>(1'100'001));
    check_select_even(*context, random_integers<std::uint32_t>(large_count()), false, 0);
  }
  check_select_even(defaults(), Words{1, 2, 3, 4}, true);
  check_select_even(defaults(), Words{}, true);
}

TEST(Select, MoreTilesThanOneDimensionHolds) {
  ContextOptions options = small_tile_options();
  options.testing.max_workgroups_per_dimension = 4;
  const Context narrow = make_context(options);
  check_select_even(narrow, iota(10 * T + 1));
  check_select_even(narrow, iota(10 * T + 1), false, 7 * T - 1);
}

template <std::size_t PayloadWords> void check_in_place_records(std::uint32_t n, int repeats) {
  using Record = std::array<std::uint32_t, PayloadWords>;
  const auto keys = random_integers<std::uint16_t>(n);
  const auto flags = random_integers<std::uint8_t>(n + 1, 0x81);
  const auto records =
      from_bytes<Record>(to_bytes(random_integers<std::uint32_t>(n * PayloadWords)));
  Words order = iota(n);
  std::erase_if(order, [&](std::uint32_t i) { return flags[i] == 0; });
  auto expected_keys = keys;
  auto expected_records = records;
  std::ranges::copy(permuted(keys, order), expected_keys.begin());
  std::ranges::copy(permuted(records, order), expected_records.begin());

  const auto select = tuned().select({.type = u16, .flag = u8, .payload = sizeof(Record)});
  const Guarded by{flags, 1};
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const Guarded in{keys, 2};
    const Guarded payload{records};
    run(select, {.input = in,
                 .flags = by,
                 .payload = payload,
                 .count = n,
                 .output = in,
                 .output_payload = payload});
    EXPECT_TRUE(same(in.read<std::uint16_t>(), expected_keys));
    EXPECT_TRUE(same(payload.read<Record>(), expected_records));
  }
}

TEST(Select, InPlaceByFlagsWithPayloads) {
  check_in_place_records<2>(large_count(), 3);
  check_in_place_records<7>(3001, 1);
}

TEST(Select, StructsAndUniforms) {
  const Guarded points{std::vector<float>{0, 0, 5, 9, 0, 0, 1, 9, 1, 1, 3, 9}};
  const Guarded planes{std::vector<float>{2, 6}};
  const Guarded indices = word_output(3);
  run(defaults().select({.element = "vec3f",
                         .predicate = "return x.z > u.near && x.z < u.far;",
                         .wgsl = {.uniforms = "struct { near: f32, far: f32 }"}}),
      {.input = points, .count = 3, .output_indices = indices, .wgsl = {planes}});
  EXPECT_EQ(indices.read<std::uint32_t>(2), (Words{0, 2}));
}

// Runs of random lengths, some longer than a tile.
std::vector<std::uint64_t> keys_in_runs(Type type, std::size_t count) {
  const auto pool = awkward_keys(type, count + 1);
  std::vector<std::uint64_t> keys;
  for (std::size_t run = 0; keys.size() < count; ++run) {
    keys.insert(keys.end(), run % 97 == 50 ? 3 * T : 1 + run * 7 % 5 / 2, pool[run]);
  }
  keys.resize(count);
  return keys;
}

void check_runs(const Context& context, Type type, std::uint32_t n, bool with_unique) {
  SCOPED_TRACE(testing::Message() << n << " " << name(type));
  const auto keys = keys_in_runs(type, n);
  Words starts;
  Words lengths;
  for (std::uint32_t i = 0; i < n; ++i) {
    if (i == 0 || key_less(type, keys[i - 1], keys[i]) || key_less(type, keys[i], keys[i - 1])) {
      starts.push_back(i);
      lengths.push_back(0);
    }
    ++lengths.back();
  }
  const Bytes firsts = pack_keys(type, permuted(keys, starts));
  const Guarded in{pack_keys(type, keys)};
  for (const bool unique : {false, true}) {
    if (unique && !with_unique) return;
    const Guarded out = Guarded::poisoned(std::size_t{n} * size_of(type));
    const Guarded words = word_output(n);
    const Guarded runs = word_output(1);
    if (unique) {
      run(context.unique({type}), {in, n, out, words, runs});
    } else {
      run(context.run_length({type}), {in, n, out, words, runs});
    }
    EXPECT_EQ(runs.read<std::uint32_t>()[0], starts.size());
    EXPECT_TRUE(same(out.read<std::byte>(firsts.size()), firsts));
    EXPECT_TRUE(same(words.read<std::uint32_t>(starts.size()), unique ? starts : lengths));
  }
}

TEST(RunsMatrix, LengthsAcrossTiles) { check_runs(silenced_tiles(), u32, 40 * T + 1, false); }

TEST(Runs, EveryKindOfKey) {
  for (const Type type : {u8, f32, f64}) check_runs(defaults(), type, 9001, true);
  for (const std::uint32_t n : {0U, 1U}) check_runs(defaults(), u32, n, true);
  check_runs(tuned_for_long_inputs(), u32, 1'100'001, false);
}

TEST(GatherMatrix, AndScatterUndoesIt) {
  using Element = std::array<std::uint32_t, 3>;
  const std::uint32_t n = 2001;
  const auto elements =
      from_bytes<Element>(to_bytes(random_integers<std::uint32_t>(std::size_t{n} * 3)));
  Words indices(n);
  for (std::uint32_t i = 0; i < n; ++i) indices[i] = i * 997 % n;
  const Guarded in{elements, 4};
  const Guarded by{indices};
  const Guarded gathered = Guarded::poisoned(n * sizeof(Element));
  const Guarded back = Guarded::poisoned(n * sizeof(Element));
  run(defaults().gather({sizeof(Element)}), {in, by, gathered, TestCount{~0U, n}});
  run(defaults().scatter({sizeof(Element)}), {gathered, by, back, n});
  EXPECT_TRUE(same(gathered.read<Element>(), permuted(elements, indices)));
  EXPECT_TRUE(same(back.read<Element>(), elements));
}

TEST(Gather, IndicesOutOfRangeStayInside) {
  using Halves = std::vector<std::uint16_t>;
  const Guarded in{Halves{10, 11, 12}, 2};
  const Guarded indices{Words{2, 3, ~0U}};
  const Guarded gathered = Guarded::poisoned(6, 2);
  const Guarded scattered{Halves{7, 8, 9}, 2};
  run(defaults().gather({u16}), {in, indices, gathered, 3});
  run(defaults().scatter({u16}), {in, indices, scattered, 3});
  EXPECT_EQ(gathered.read<std::uint16_t>(), (Halves{12, 0, 0}));
  EXPECT_EQ(scattered.read<std::uint16_t>(), (Halves{7, 8, 10}));
}

TEST(Indirect, ArgumentsOfEachCommand) {
  using enum IndirectCommand;
  const auto arguments = [](IndirectCommand command, std::uint32_t count, std::size_t words) {
    const Guarded counter{Words{count}};
    const Guarded out = word_output(5);
    run(defaults().indirect({command}), {counter.as_count(), out, 6});
    return out.read<std::uint32_t>(words);
  };
  EXPECT_EQ(arguments(dispatch, 0, 3), (Words{0, 1, 1}));
  EXPECT_EQ(arguments(dispatch, 13, 3), (Words{3, 1, 1}));
  EXPECT_EQ(arguments(draw_vertices, 13, 4), (Words{78, 1, 0, 0}));
  EXPECT_EQ(arguments(draw_instances, 13, 4), (Words{6, 13, 0, 0}));
  EXPECT_EQ(arguments(draw_indexed_instances, 13, 5), (Words{6, 13, 0, 0, 0}));
  const Words folded = arguments(dispatch, 6'000'000, 3);
  EXPECT_LE(folded[0], device().limits().maxComputeWorkgroupsPerDimension);
  EXPECT_GE(folded[0] * folded[1], 1'000'000U);
  EXPECT_LT(folded[0] * folded[1], 1'000'000U + folded[1]);
}

} // namespace
} // namespace upsweep::test
