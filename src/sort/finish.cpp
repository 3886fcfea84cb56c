#include "sort/finish.hpp"

#include <algorithm>
#include <bit>

#include "primitives/algebra.hpp"

namespace upsweep::core {
namespace {

std::uint32_t bins_of(const SortTile& tile) { return std::bit_floor(tile.size() * 3 / 2); }

// Each thread compares a whole share of the edges, and an interval's number fits a byte.
std::uint32_t intervals_of(const Policy& policy, const SortTile& tile) {
  return std::clamp(bins_of(tile) / policy.interval_bins, 32U, std::min(tile.route.threads, 256U));
}

std::uint32_t ranking_words(const Target& target, const SortTile& tile) {
  return std::max(gather_words(target, tile),
                  bins_staging_words(target, tile.route.threads, tile.size(), bins_of(tile)));
}

} // namespace

SortTile doubled_pack(const Planner& planner, const SortTile& pack) {
  const std::uint32_t threads = planner.threads(2 * pack.route.threads);
  return ranking_tile(threads, 2 * pack.size() / threads);
}

SortTile pack_tile(const Planner& planner, const KeyOrder& key, std::uint32_t n) {
  const Policy& policy = planner.policy();
  const SortTile usual = ranking_tile(planner.threads(policy.pack_threads), policy.pack_items);
  const SortTile large = doubled_pack(planner, usual);
  return n >= policy.large_pack_keys && can_rank(planner.target(), key, large) ? large : usual;
}

// It marks strips in `staging` while it scans their lengths.
std::uint32_t gather_words(const Target& target, const SortTile& tile) {
  return tile.size() + workgroup_scan_words(target, tile.route.threads, 1);
}

bool can_gather(const Target& target, const SortTile& tile, std::uint32_t words) {
  return tile.route.threads <= target.device().max_threads &&
         (words + tile.size() / 32 + variable_words) * 4 <= target.device().max_workgroup_bytes;
}

// An interval has its edge twice, and its line.
bool can_rank(const Target& target, const KeyOrder& key, const SortTile& tile) {
  const std::uint32_t tables = intervals_of(target.policy(), tile) * (2 * key.words() + 2);
  return can_gather(target, tile, ranking_words(target, tile) + tables);
}

Launch ranking_launch(const Target& target, std::string kernel, const KeyOrder& key,
                      const SortTile& tile, const Array& keys) {
  const std::uint32_t threads = tile.route.threads;
  const std::uint32_t intervals = intervals_of(target.policy(), tile);
  Launch launch = tile.digit_launch(std::move(kernel), key, threads);
  if (key.words() == 2 && target.policy().spares_fxc != 0) launch.flag("COSTLY");
  return launch.flag("FULL_TILES", false)
      .constant("ITEMS", tile.route.items)
      .constant("STAGING_WORDS", ranking_words(target, tile))
      .constant("POSITION_BITS", bits_for(tile.size()))
      .constant("BINS_PER_THREAD", bins_of(tile) / threads)
      .constant("BIN_BITS", bits_for(bins_of(tile)))
      .constant("INTERVAL_BITS", bits_for(intervals))
      .constant("SHARE", intervals * intervals / threads)
      .constant("EVEN_BIN_KEYS", target.policy().even_bin_keys)
      .constant("BAD_SAMPLE", target.testing().bad_sample)
      .read("keys_in", keys, 1);
}

Launch finish_launch(const Target& target, std::string_view module, const KeyOrder& key,
                     const SortTile& tile, const SortStream& keys, const SortStream& values) {
  return ranking_launch(target, "sort/finish", key, tile, keys.in)
      .choose("sort/pack", module)
      .read("values_in", values.in)
      .write("keys_out", keys.out, 1)
      .write("values_out", values.out);
}

} // namespace upsweep::core
