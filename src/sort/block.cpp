#include "sort/block.hpp"

#include <algorithm>
#include <bit>

namespace upsweep::core {

namespace {

std::uint32_t words_with_bins(const Target& target, const SortTile& tile) {
  return std::max(
      tile.staging_words(target),
      bins_staging_words(target, tile.route.threads, tile.size(), std::bit_ceil(tile.size())));
}

} // namespace

// A thread's bins must lie between two of sort/parts/bins.wgsl's padding words.
bool tries_bins(const Target& target, const SortJob& job, const SortTile& tile) {
  return job.keys.in.words() == 1 && std::has_single_bit(tile.route.threads) &&
         tile.route.items <= 32 &&
         (words_with_bins(target, tile) + variable_words) * 4 <=
             target.device().max_workgroup_bytes;
}

Launch block_launch(const Planner& planner, const SortJob& job, const SortTile& tile,
                    std::string_view module, const Array& spare_keys, const Array& spare_values) {
  const bool has_bins = tries_bins(planner.target(), job, tile);
  Launch launch = tile.rank_launch(planner, "sort/block", job.key, job.keys, job.values);
  add_spans(launch, {})
      .choose("sort/block", module)
      .choose("sort/token", "position")
      .write("keys_spare", spare_keys, 1)
      .write("values_spare", spare_values)
      .param("in_place", job.is_in_place() ? 1 : 0)
      .flag("FULL_TILES", false)
      .flag("KEYS_ALONE", job.has_bare_words())
      .flag("TRIES_BINS", has_bins);
  if (!has_bins) return launch;
  const std::uint32_t bins = std::bit_ceil(tile.size());
  return launch
      .constant("STAGING_WORDS", words_with_bins(planner.target(), tile))
      // A lone block's time is mostly that of fetching its code, and integers seldom need this.
      .flag("SPREADS_KEYS", job.key.is_float() || job.count.capacity > tile.size())
      .constant("BINS_PER_THREAD", bins / tile.route.threads)
      .constant("BIN_BITS", static_cast<std::uint32_t>(std::countr_zero(bins)));
}

Launch& add_spans(Launch& launch, const Array& spans) {
  return launch.choose("sort/span", spans ? "listed" : "whole").read("spans", spans);
}

void plan_merge_sort(Planner& planner, const SortJob& job, const SortTile& tile,
                     const Array& spans) {
  const std::uint32_t n = job.count.capacity;
  SortJob blocks = job;
  blocks.keys.out = planner.scratch(job.keys.in.words() * 4, n);
  if (job.values.out) blocks.values.out = planner.scratch(job.values.out.words() * 4, n);
  const Extent tiles = job.count.tiles(tile.size());
  Launch sort = block_launch(planner, blocks, tile, "span");
  planner.dispatch("tiles", add_spans(sort, spans),
                   spans ? Grid{tiles.times(2)} : Grid{job.count, tile.size()});

  Launch merge{"sort/merge", planner.threads(planner.policy().merge_threads)};
  job.key.attach_for_sorting(merge);
  // Rounding leaves fewer kernels to compile. A segment's number of tiles is not known here.
  add_spans(merge, spans)
      .constant("TILE", tile.size())
      .constant("BATCH",
                spans ? 2 * planner.policy().gathers_in_flight : round_up(tiles.capacity, 4))
      .read("keys_in", blocks.keys.out, 1)
      .read("values_in", blocks.values.out)
      .write("keys_out", job.keys.out, 1)
      .write("values_out", job.values.out);
  planner.dispatch("merge", merge, {job.count, merge.threads()});
}

} // namespace upsweep::core
