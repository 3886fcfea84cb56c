// Chooses a sample sort's levels and tiles.

#include <algorithm>
#include <bit>

#include "sort/finish.hpp"
#include "sort/sample.hpp"

namespace upsweep::core {
namespace {

constexpr std::uint32_t least_way_bits = 5;
constexpr std::uint32_t most_pack_items = 16; // As for the policy's `pack_items`.

std::uint32_t floor_bits(std::uint32_t n) { return bits_for(std::bit_floor(n)); }

// The route's tile with as many ways as it can have, shrunk until the splitters fit beside it. A
// token has 9 bits for its digit, and exact ranking takes 4 at a time.
std::optional<SortTile> widest_level(const Target& target, const KeyOrder& key, SortTile tile) {
  tile.digit_bits = std::min(tile.ranks_by_atomics() ? 9U : 8U, floor_bits(tile.route.threads));
  while (!can_gather(target, tile, split_words(target, tile) + (key.words() + 1) * tile.radix())) {
    // Exact ranking has no bank conflicts if each thread has an odd number of items.
    const std::uint32_t step = tile.ranks_by_atomics() ? 1 : 1 + tile.route.items % 2;
    if (tile.route.items <= step) return std::nullopt;
    tile.route.items -= step;
  }
  return tile;
}

// For each level, the bits of the ways that cut `n` keys into a small enough share of a pack each.
// None if that would leave the ways too few samples.
std::vector<std::uint32_t> way_bits(const Policy& policy, std::uint32_t n, const SampleShape& shape,
                                    std::uint32_t most_bits) {
  const std::uint32_t sampled_bits = floor_bits(shape.most_samples / policy.samples_per_way);
  const std::uint32_t most = std::min(most_bits, sampled_bits);
  const std::uint32_t bits = bits_for(ceil_div(n, shape.pack.size() / policy.ways_per_pack));
  // One level has only one sample's luck to allow for.
  if (bits <= most + 1) return {std::max(bits, least_way_bits + 1) - 1};
  // The second level gathers, and so gains more from workgroups that are small enough to share a
  // core.
  const std::uint32_t most_first = std::min(most, sampled_bits - 1);
  const std::uint32_t second =
      std::max(std::min(ceil_div(bits, 2U), floor_bits(policy.threads)), bits - most_first);
  if (second > most) return {};
  return {std::max(bits - second, least_way_bits), std::max(second, least_way_bits)};
}

} // namespace

std::uint32_t split_words(const Target& target, const SortTile& level) {
  return std::max(level.staging_words(target), gather_words(target, level));
}

// Most of a lone workgroup's time goes to fetching its code, which few items a thread keep short.
SortTile sample_tile(const Planner& planner, std::uint32_t samples, std::uint32_t ways) {
  const std::uint32_t size = std::max({samples, ways, 2 * least_threads});
  const std::uint32_t threads =
      planner.threads(std::min(size, std::max(ways, planner.policy().streaming_threads)));
  return ranking_tile(threads, ceil_div(size, threads));
}

std::optional<SampleShape> sample_shape(const Planner& planner, const SortJob& job,
                                        const SortTile& tile) {
  const Policy& policy = planner.policy();
  const Target& target = planner.target();
  const auto widest = widest_level(target, job.key, tile);
  const bool is_double = job.key.is_float() && job.key.words() == 2;
  if (!widest || (is_double && policy.spares_fxc != 0) ||
      job.key.digits(8) < policy.sample_sort_digits ||
      job.values.in.words() > policy.payload_words_in_registers) {
    return std::nullopt;
  }
  SampleShape shape{{},
                    pack_tile(planner, job.key, job.count.capacity),
                    planner.threads(policy.streaming_threads) * policy.sample_items,
                    job.count.tiles(tile.size()).capacity >= policy.long_sort_tiles};
  while (!can_rank(target, job.key, sample_tile(planner, shape.most_samples, widest->radix())))
    shape.most_samples /= 2;

  // Longer inputs need larger packs.
  for (; shape.pack.route.items <= most_pack_items && can_rank(target, job.key, shape.pack);
       shape.pack = doubled_pack(planner, shape.pack)) {
    for (const std::uint32_t bits :
         way_bits(policy, job.count.capacity, shape, widest->digit_bits)) {
      SortTile level{widest->route, bits};
      level.route.threads = std::min(level.route.threads, std::max(policy.threads, level.radix()));
      shape.levels.push_back(level);
    }
    if (!shape.levels.empty()) return shape;
  }
  return std::nullopt;
}

} // namespace upsweep::core
