#include "sort/tile.hpp"

#include <algorithm>
#include <bit>

#include "primitives/algebra.hpp"
#include "tuning/routing.hpp"

namespace upsweep::core {
namespace {

// A token has 15 bits for the position.
constexpr std::uint32_t max_tile = 1U << 15U;

// Of sort/parts/count_digits.wgsl.
constexpr std::uint32_t digit_table_words = 256;

bool may_merge(const Policy& policy, const SortJob& job) {
  if (job.key.digits(8) <= 2) return job.count.capacity <= policy.merge_short_keys;
  return !job.key.is_float() || job.count.capacity <= policy.merge_float_keys;
}

// One thread looks after each value of a digit, so 128 threads take 7 bits.
SortTile tile_of(const Route& route) {
  const auto widest = static_cast<std::uint32_t>(std::bit_width(route.threads)) - 1;
  return {route, route.algorithm == Algorithm::four_bit ? 4 : std::min(8U, widest)};
}

} // namespace

SortTile choose_tile(const Target& target, const SortJob& job, bool segmented) {
  const Workload workload = size_of(job.key.type) == 8 ? Workload::sort_wide
                            : !job.values.out          ? Workload::sort_keys
                                                       : Workload::sort_pairs;
  const auto words = [&](const Route& route) {
    const SortTile tile = tile_of(route);
    if (tile.size() > max_tile || (segmented && route.items > target.policy().block_items))
      return ~0U / 4;
    return tile.staging_words(target) + digit_table_words + variable_words;
  };
  return tile_of(choose_route(target, workload, job.count.capacity,
                              segmented ? Algorithm::onesweep : job.algorithm, words,
                              may_merge(target.policy(), job)));
}

// Exact ranking has eight rows of counters, and ranking by atomics a counter for each warp and
// digit. An exact pass scans without subgroups, which takes a word more for every 16 threads.
std::uint32_t SortTile::staging_words(const Target& target) const {
  const std::uint32_t rows = route.threads * 8 + 8 + (ranks_by_atomics() ? 0 : route.threads / 16);
  const std::uint32_t counters = std::max(rows, route.threads / 32 * (radix() + radix() / 32));
  return std::max(size(), counters + workgroup_scan_words(target, route.threads, 1));
}

std::uint32_t bins_staging_words(const Target& target, std::uint32_t threads, std::uint32_t keys,
                                 std::uint32_t bins) {
  return std::max(keys + 2, bins + bins / 32 + workgroup_scan_words(target, threads, 1));
}

Launch SortTile::digit_launch(std::string kernel, const KeyOrder& key,
                              std::uint32_t threads) const {
  Launch launch{std::move(kernel), threads};
  key.attach_for_sorting(launch.with(word_sum().shader), digit_bits);
  return launch;
}

Launch SortTile::rank_launch(const Planner& planner, std::string kernel, const KeyOrder& key,
                             const SortStream& keys, const SortStream& values,
                             std::uint32_t key_vector) const {
  return digit_launch(std::move(kernel), key, route.threads)
      .constant("ITEMS", route.items)
      .constant("STAGING_WORDS", staging_words(planner.target()))
      .flag("RANKING_MAY_FAIL", ranks_by_atomics())
      .read("keys_in", keys.in, 1)
      .write("keys_out", keys.out, key_vector)
      .read("values_in", values.in)
      .write("values_out", values.out)
      .atomic("cooldown", ranks_by_atomics() ? planner.persistent() : Array{});
}

} // namespace upsweep::core
