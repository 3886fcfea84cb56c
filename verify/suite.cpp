// The list of cases, and the random ones.

#include <algorithm>

#include "verify/script.hpp"

namespace upsweep::verify {
namespace {

using enum Kind;
using enum Setting;
using enum Layout;
using Algorithm::four_bit, Algorithm::hierarchical, Algorithm::onesweep,
    Algorithm::reduce_then_scan, Algorithm::single_pass; // `merge` is a Kind too.

enum class Sizes : std::uint8_t {
  boundaries, ///< Around a subgroup, a workgroup, each tile size, and 64 small tiles.
  tiles,      ///< Always more than one tile, which needs fewer kernels.
  growing,    ///< A new workspace has to grow, and then has more than it needs.
  large,      ///< As many elements as the suite allows.
};

struct Entry {
  Setting setting;
  Sizes sizes;
  std::vector<CallConfig> chain;
};

const std::vector<Entry>& quick_entries() {
  using enum Sizes;
  static const std::vector<Entry> entries{
      {plain, boundaries, {{.kind = scan, .other_way = true}}},
      {plain, boundaries, {{.kind = reduce}}},
      {plain, boundaries, {{.kind = sort, .payload = 4}}},
      {plain, large, {{.kind = sort, .payload = 4}}},
      {plain, growing, {{.kind = sort, .payload = 4}}},
      {plain,
       tiles,
       {{.kind = Kind::select, .snippet = true},
        {.kind = sort, .payload = 4},
        {.kind = reduce},
        {.kind = indirect}}},
      {hostile_small,
       boundaries,
       {{.kind = scan, .snippet = true, .extras = true, .layout = shifted}}},
      {hostile_small,
       boundaries,
       {{.kind = sort,
         .type = f32,
         .algorithm = onesweep,
         .other_way = true,
         .extras = true,
         .in_place = true}}},
      {hostile_small, boundaries, {{.kind = Kind::select, .payload = 4, .in_place = true}}},
      {hostile_small, tiles, {{.kind = multisplit, .extras = true}}},
      {small_tiles,
       boundaries,
       {{.kind = scan, .type = f32, .algorithm = hierarchical, .in_place = true}}},
      {small_tiles,
       tiles,
       {{.kind = sort, .type = i64, .algorithm = reduce_then_scan, .layout = shifted}}},
      {no_subgroups,
       tiles,
       {{.kind = sort, .type = f16, .output = SortOutput::indices, .algorithm = four_bit}}},
      {no_subgroups, tiles, {{.kind = scan}, {.kind = Kind::select}, {.kind = run_length}}},
      {plain, large, {{.kind = scan, .type = u64, .algorithm = single_pass}}},
      {plain, boundaries, {{.kind = histogram, .type = f32, .binning = Binning::even}}},
      {hostile_small, boundaries, {{.kind = histogram, .extras = true}}},
      {plain, tiles, {{.kind = histogram, .type = i8, .binning = Binning::even, .layout = exact}}},
      {hostile_small, boundaries, {{.kind = copy, .type = u8, .layout = shifted}}},
      {plain, boundaries, {{.kind = copy, .type = u8, .layout = strided}}},
      {plain, tiles, {{.kind = gather, .layout = arena}, {.kind = scatter, .payload = 12}}},
      {plain, tiles, {{.kind = permutation}, {.kind = shuffle}}},
      {hostile_small, tiles, {{.kind = unique}, {.kind = run_length, .type = f32}}},
      {hostile_small, tiles, {{.kind = reduce_by_key}}},
      {hostile_small, tiles, {{.kind = segmented_scan}, {.kind = segmented_reduce}}},
      {plain, tiles, {{.kind = segmented_sort}}},
      {hostile_small, tiles, {{.kind = segmented_sort, .type = f32, .in_place = true}}},
      {plain, tiles, {{.kind = top_k, .extras = true}}},
      {hostile_small, tiles, {{.kind = top_k, .type = f32}}},
      {hostile_small, tiles, {{.kind = nth_element, .type = f32, .extras = true}}},
      {hostile_small,
       tiles,
       {{.kind = sort, .type = u16, .output = SortOutput::indices, .snippet = true}}},
      {hostile, tiles, {{.kind = sort, .payload = 4, .algorithm = onesweep}}},
      {long_sorts,
       boundaries,
       {{.kind = sort, .type = u64, .payload = 4, .in_place = true}, {.kind = sort, .payload = 4}}},
      {bad_samples, tiles, {{.kind = sort, .type = f64, .output = SortOutput::indices}}},
      {partial_subgroups,
       tiles,
       {{.kind = scan, .layout = shifted}, {.kind = sort, .payload = 4}, {.kind = run_length}}},
      {hostile, boundaries, {{.kind = copy}}},
      {plain, boundaries, {{.kind = transform, .extras = true, .in_place = true}}},
      {hostile_small,
       tiles,
       {{.kind = search, .type = f32}, {.kind = segmented_search, .extras = true}}},
      {hostile_small, tiles, {{.kind = merge, .payload = 4}, {.kind = merge_sort}}},
      {plain, tiles, {{.kind = expand, .extras = true}, {.kind = scan_by_key}}},
      {hostile_small, tiles, {{.kind = scatter_reduce, .type = f32}}},
  };
  return entries;
}

// After the quick part, each of these configs runs at every boundary in two settings.
const std::vector<CallConfig>& further_configs() {
  static const std::vector<CallConfig> configs{
      {.kind = scan,
       .type = i64,
       .op = Op::min,
       .algorithm = single_pass,
       .extras = true,
       .rows = true},
      {.kind = scan, .type = f32, .op = Op::argmax, .other_way = true, .layout = strided},
      {.kind = scan, .snippet = true, .in_place = true, .layout = exact},
      {.kind = reduce, .type = f32, .extras = true, .layout = arena},
      {.kind = reduce, .type = u64, .op = Op::mul, .layout = shifted},
      {.kind = sort, .algorithm = onesweep, .extras = true, .in_place = true, .layout = exact},
      {.kind = sort,
       .type = f64,
       .payload = 12,
       .other_way = true,
       .layout = strided,
       .nan_last = true},
      {.kind = sort, .type = i8, .output = SortOutput::keys_and_indices, .layout = shifted},
      {.kind = sort, .type = i32, .payload = 4, .algorithm = reduce_then_scan, .layout = arena},
      {.kind = sort,
       .type = u16,
       .payload = 8,
       .algorithm = four_bit,
       .extras = true,
       .in_place = true},
      {.kind = Kind::select,
       .type = u64,
       .other_way = true,
       .extras = true,
       .rows = true,
       .layout = shifted},
      {.kind = Kind::select, .payload = 20, .snippet = true, .in_place = true, .layout = arena},
      {.kind = histogram,
       .type = i64,
       .binning = Binning::edges,
       .other_way = true,
       .layout = shifted},
      {.kind = histogram, .binning = Binning::function, .layout = strided},
      {.kind = multisplit, .type = f32, .payload = 4, .binning = Binning::even, .extras = true},
      {.kind = unique, .type = f16, .in_place = true, .layout = shifted},
      {.kind = run_length, .type = f64, .layout = exact},
      {.kind = reduce_by_key, .snippet = true, .extras = true, .in_place = true},
      {.kind = segmented_scan, .type = i32, .op = Op::max, .other_way = true, .rows = true},
      {.kind = segmented_reduce, .type = f32, .op = Op::argmin, .layout = shifted},
      {.kind = segmented_sort, .type = f32, .payload = 4, .other_way = true, .rows = true},
      {.kind = segmented_sort, .type = u64, .payload = 8, .layout = arena},
      {.kind = segmented_sort, .type = i16, .rows = true, .layout = shifted},
      {.kind = sort, .type = i8, .other_way = true, .in_place = true, .layout = shifted},
      {.kind = top_k, .type = f32, .other_way = true, .extras = true, .rows = true},
      {.kind = top_k, .type = f32, .snippet = true, .extras = true, .layout = shifted},
      {.kind = nth_element, .type = i64, .other_way = true, .extras = true, .rows = true},
      {.kind = sort, .type = u64, .payload = 4, .snippet = true, .in_place = true, .layout = exact},
      {.kind = shuffle, .payload = 12, .in_place = true, .layout = shifted},
      {.kind = transform, .type = i8, .in_place = true, .layout = shifted},
      {.kind = transform, .type = u64, .extras = true, .layout = arena},
      {.kind = transform, .rows = true, .layout = exact},
      {.kind = scan, .type = f64, .algorithm = single_pass, .extras = true},
      {.kind = reduce, .type = f64, .op = Op::max, .layout = shifted},
      {.kind = segmented_scan, .type = f32, .op = Op::min},
      {.kind = select, .type = u8, .snippet = true, .layout = shifted},
      {.kind = select, .type = u16, .rows = true, .in_place = true, .layout = exact},
      {.kind = scan, .type = i8, .extras = true, .layout = shifted},
      {.kind = reduce, .type = f16, .layout = exact},
      {.kind = segmented_reduce, .type = bf16, .op = Op::argmax, .rows = true},
      {.kind = top_k, .type = bf16, .rows = true},
      {.kind = search, .type = i16, .other_way = true, .in_place = true, .layout = shifted},
      {.kind = segmented_search, .type = u64, .snippet = true, .rows = true, .layout = arena},
      {.kind = merge, .type = f64, .output = SortOutput::keys_and_indices, .extras = true},
      {.kind = merge_sort, .payload = 12, .in_place = true, .layout = strided},
      {.kind = expand, .type = u8, .rows = true, .layout = shifted},
      {.kind = scatter_reduce, .type = i32, .op = Op::min, .other_way = true, .layout = exact},
      {.kind = scatter_reduce, .snippet = true},
      {.kind = histogram, .type = f32, .payload = 4, .binning = Binning::even},
      {.kind = scan_by_key, .type = f32, .other_way = true, .rows = true, .in_place = true},
  };
  return configs;
}

Entry listed_entry(std::uint32_t number) {
  if (number < quick_entries().size()) return quick_entries()[number];
  const std::size_t further = number - quick_entries().size();
  const std::size_t config = further / 2;
  // The last setting changes only sorts.
  const auto setting =
      static_cast<Setting>(further % 2 == 0 ? 0 : 1 + config % (setting_count - 3));
  return {setting, Sizes::boundaries, {further_configs()[config]}};
}

std::vector<std::uint32_t> lengths(Sizes sizes, std::uint32_t most) {
  if (sizes == Sizes::tiles) return {16'385, 20'000, 32'768, 60'001};
  if (sizes == Sizes::growing) return {3, 5, 4097, 4196, 5, 11'265, 11'364, 5};
  if (sizes == Sizes::large) return {most - std::min(most, 3U), most};
  std::vector<std::uint32_t> all{0, 1, 2, 3, 70'001};
  for (const std::uint32_t tile :
       {32, 64, 256, 512, 1024, 2304, 3328, 4096, 8192, 16'384, 32'768}) {
    all.insert(all.end(), {tile - 1, tile, tile + 1});
  }
  return all;
}

std::uint32_t most_elements(const Suite& suite, Setting setting) {
  // Two dimensions of few workgroups hold only so many.
  return std::min(1U << suite.max_log2, setting == small_tiles ? 1U << 17U : ~0U);
}

std::string_view name(Setting setting) {
  constexpr std::string_view names[] = {"",
                                        "; small tiles",
                                        "; small tiles, hostile",
                                        "; hostile",
                                        "; no subgroups",
                                        "; partial subgroups",
                                        "; long sorts",
                                        "; bad samples"};
  return names[static_cast<int>(setting)];
}

Case listed_case(const Suite& suite, std::uint32_t number) {
  const Entry entry = listed_entry(number);
  Case test{.setting = entry.setting, .dirty_scratch = entry.sizes != Sizes::growing};
  for (const CallConfig& config : entry.chain)
    test.name += (test.name.empty() ? "" : " > ") + describe(config);
  test.name += name(test.setting);
  if (entry.sizes == Sizes::large) test.name += "; large";
  if (entry.sizes == Sizes::growing) test.name += "; growing workspace";

  Random random{suite.seed, number};
  Script script{test, random};
  const std::uint32_t most = most_elements(suite, test.setting);
  for (const std::uint32_t length : lengths(entry.sizes, most)) {
    for (const CallConfig& config : entry.chain)
      script.add(config, std::min(length, most), most, &config != entry.chain.data());
  }
  return test;
}

// The main primitives come up more often.
Kind kind_in_turn(std::uint64_t turn) {
  // clang-format off
  constexpr Kind turns[] = {
      sort,         scan,       copy,           Kind::select, histogram,     segmented_scan,
      sort,         reduce,     unique,         top_k,        gather,        multisplit,
      scan,         run_length, permutation,    sort,         indirect,      segmented_reduce,
      Kind::select, scatter,    segmented_sort, scan,         reduce_by_key, shuffle,
      sort,         transform,  reduce,         nth_element,  search,        merge,
      expand,       merge_sort, scatter_reduce, scan_by_key,  segmented_search};
  // clang-format on
  return turns[turn % std::size(turns)];
}

// Successive seeds take turns through the primitives.
std::vector<CallConfig> configs_of(const Suite& suite) {
  Random random{suite.seed, ~0U};
  std::vector<CallConfig> configs(suite.forms);
  std::uint64_t turn = suite.seed * suite.forms;
  for (CallConfig& config : configs) config = random_config(kind_in_turn(turn++), random);
  return configs;
}

std::uint32_t random_length(Random& random, std::uint32_t most) {
  if (random.one_in(100)) return random.up_to(most >> random.up_to(4));
  const std::uint32_t tile = 256 * (1 + random.any_scale(63));
  return std::min(most, random.one_in(4) ? tile - 1 + random.up_to(2) : random.any_scale(30'000));
}

Case random_case(const Suite& suite, std::uint32_t number) {
  constexpr std::size_t enough_bytes = 16U << 20U;
  const std::vector<CallConfig> configs = configs_of(suite);
  Random random{suite.seed, number};
  // Kernels belong to a Context, so a seed keeps to one setting.
  const auto setting =
      static_cast<Setting>((suite.seed + suite.seed / setting_count) % setting_count);
  Case test{.name = std::string{"random calls"}.append(name(setting)),
            .setting = setting,
            .dirty_scratch = random.one_in(2)};
  Script script{test, random};
  const std::uint32_t most = most_elements(suite, setting);
  for (std::uint32_t left = 1 + random.up_to(99); left != 0 && test.after.size() < enough_bytes;
       --left) {
    const CallConfig& config = configs[random.up_to(suite.forms - 1)];
    const std::uint32_t length = random_length(random, most);
    script.add(config, length, most, random.one_in(2));
  }
  return test;
}

// Here the oracle takes longer than compiling, so each case has a config and a setting of its own.
Case large_case(const Suite& suite, std::uint32_t number) {
  Random random{suite.seed, number};
  const bool largest = number % 2 == 0;
  CallConfig config = random_config(kind_in_turn(number), random);
  while (largest && (size_of(config.type) != 4 || widest_element(config) != 4))
    config = random_config(config.kind, random);

  const std::uint32_t most = std::max((4U << suite.max_log2) / widest_element(config), 1U);
  const std::uint32_t doublings = std::max(suite.max_log2 - suite.min_log2, 1U);
  const std::uint32_t least = 1U << (suite.min_log2 + random.up_to(doublings - 1));
  const std::uint32_t drawn = least + random.up_to(least);
  Case test{.setting = random.pick({plain, plain, plain, hostile, no_subgroups}),
            .dirty_scratch = random.one_in(2)};
  Script{test, random}.add(config, largest ? most : std::min(drawn, most), most, false);
  test.name = test.calls.front().description + std::string{name(test.setting)};
  return test;
}

} // namespace

std::uint32_t listed_cases(bool quick) {
  return static_cast<std::uint32_t>(quick_entries().size() +
                                    (quick ? 0 : 2 * further_configs().size()));
}

Case make_case(const Suite& suite, std::uint32_t number) {
  if (!suite.random) return listed_case(suite, number);
  return suite.min_log2 == 0 ? random_case(suite, number) : large_case(suite, number);
}

} // namespace upsweep::verify
