// Chooses how a segmented sort runs. Short rows share the tiles of a network. Other rows take a
// workgroup each, and so do segments that are few or about a block long; those that turn out longer
// take a merge or OneSweep's passes, which the GPU skips if there are none. Rows of a few
// blocks are merged in pairs. Any other mix of lengths is a ragged sort.

#include <algorithm>
#include <bit>

#include "primitives/copy.hpp"
#include "sort/block.hpp"
#include "sort/network.hpp"
#include "sort/onesweep.hpp"
#include "sort/ragged.hpp"
#include "tuning/routing.hpp"

namespace upsweep::core {
namespace {

SortTile large_tile(const Planner& planner, SortJob job) {
  job.count.capacity = std::max(job.count.capacity, planner.policy().block_route);
  return choose_tile(planner.target(), job, true);
}

// The smallest tile that holds `length` keys, or else the largest. It is cut to fit a row, but not
// a length that follows the count, since few shapes mean few kernels.
SortTile tile_for(const Planner& planner, const SortJob& job, std::uint32_t length, bool is_row) {
  const Policy& policy = planner.policy();
  SortTile tile = large_tile(planner, job);
  Route& route = tile.route;
  const std::uint32_t step = is_row ? 1 : 4;
  const std::uint32_t threads = std::min(route.threads, policy.least_block_threads);
  if (length <= threads * round_down(route.items, step)) route.threads = threads;
  if (is_row && length < policy.small_block && length <= least_threads * route.items) {
    // One thread looks after each value of a digit.
    route.threads = least_threads;
    tile.digit_bits = std::min(tile.digit_bits, bits_for(least_threads));
  }
  route.items =
      std::min(route.items, round_up(ceil_div(std::max(length, 1U), route.threads), step));
  return tile;
}

// For a row, or for the mean length with some slack.
SortTile tile_for_segment(const Planner& planner, const SortJob& job, const SegmentList& segments) {
  const Policy& policy = planner.policy();
  const std::uint32_t n = job.count.capacity;
  const std::uint64_t mean = n / std::max(segments.count.capacity, 1U);
  const std::uint64_t wanted =
      segments.offsets
          ? std::max<std::uint64_t>(mean * policy.block_slack / 100, policy.least_block)
          : segments.row_length;
  return tile_for(planner, job, static_cast<std::uint32_t>(std::min<std::uint64_t>(n, wanted)),
                  !segments.offsets);
}

// Its size is a power of two.
SortTile chunk_tile(const Planner& planner, const SortJob& job, const SegmentList& segments) {
  SortTile block = large_tile(planner, job);
  Route& route = block.route;
  route.threads = std::bit_floor(tile_for_segment(planner, job, segments).route.threads);
  route.items = std::bit_floor(std::max(route.items, 2U));
  return block;
}

// A merge has two dispatches to OneSweep's five or more, which counts if no segment is long.
bool merges_long_segments(const Planner& planner, const SortJob& job, const SegmentList& segments,
                          const SortTile& tile) {
  const std::uint32_t n = job.count.capacity;
  return is_for_small_inputs(choose_tile(planner.target(), job).route.algorithm) ||
         (segments.offsets && n <= planner.policy().merge_segment_keys &&
          n / tile.size() <= segments.count.capacity);
}

void plan_workgroup_each(Planner& planner, const SortJob& job, const SegmentList& segments) {
  const SortTile tile = tile_for_segment(planner, job, segments);
  Array offsets = segments.offsets;
  const bool scans_offsets = offsets && segments.count.capacity > planner.policy().few_segments;
  if (scans_offsets) offsets = plan_rising(planner, offsets, {offsets.length});
  Launch launch = block_launch(planner, job, tile, offsets ? "segment" : "row");
  launch.flag("OFFSETS_RISE", scans_offsets)
      .read("offsets", offsets)
      .param("row_length", segments.row_length);
  const Grid grid = offsets ? Grid{job.count, tile.size(), offsets.length + 1, offsets.length + 1}
                            : Grid{job.count, segments.row_length};
  if (job.count.capacity <= tile.size() || (!offsets && segments.row_length <= tile.size())) {
    return planner.dispatch("segments", std::move(launch), grid);
  }

  const bool merges_at_once = merges_long_segments(planner, job, segments, tile);
  if (!offsets && !merges_at_once &&
      plan_merged_rows(planner, job, segments.row_length, chunk_tile(planner, job, segments))) {
    return;
  }

  // `any_long` follows the spans, since a ninth binding is past the default limit.
  const std::uint32_t tiles = job.count.tiles(tile.size()).capacity;
  const Array spans = planner.scratch(8, tiles * 2 + 1);
  launch.atomic("spans", spans).param("any_long_at", tiles * 2);
  if (merges_at_once) {
    planner.dispatch("short segments", launch.write("status", {}).param("passes", 0), grid);
    const Planner::Scope scope{planner, "long segments"};
    return plan_merge_sort(planner, job, tile, spans);
  }
  const Array any_long =
      offsets && tiles > planner.policy().idle_pass_tiles ? spans.slice(tiles * 2, 1) : Array{};
  if (any_long) plan_fill(planner, "clear count", any_long, {1});
  Passes passes{planner, job, tile, spans};
  OneSweep sweep{planner, passes};
  planner.dispatch("short segments",
                   launch.write("status", sweep.status()).param("passes", passes.count), grid);
  const Planner::Scope scope{planner, "long segments"};
  if (any_long) passes.tiles = planner.gpu_extent(any_long, job.count.capacity).tiles(tile.size());
  sweep.plan_offsets();
  sweep.plan_passes();
}

// The most keys for which a network beats a block of this shape: `bytes` of tokens, if the block is
// quick.
std::uint32_t network_keys(const Planner& planner, const SortJob& job, const SortTile& block,
                           std::uint32_t bytes) {
  const Network largest = choose_network(planner, job, max_count);
  const bool is_quick = tries_bins(planner.target(), job, block) || job.key.digits(8) <= 2;
  return std::min(largest.size(), is_quick ? bytes / largest.token_bytes : max_count);
}

RaggedShape ragged_shape(const Planner& planner, const SortJob& job, const SegmentList& segments) {
  const SortTile pass = large_tile(planner, job);
  const SortTile block = chunk_tile(planner, job, segments);
  return {network_keys(planner, job, block, planner.policy().short_segment_bytes), block, pass};
}

bool takes_workgroup_each(const Planner& planner, const SortJob& job, const SegmentList& segments) {
  const Policy& policy = planner.policy();
  if (!segments.offsets) {
    const SortTile block = tile_for_segment(planner, job, segments);
    return segments.row_length > network_keys(planner, job, block, policy.short_row_bytes);
  }
  // A count on the GPU leaves the mean length unknown.
  const std::uint32_t n = job.count.capacity;
  const std::uint32_t mean = n / std::max(segments.count.capacity, 1U);
  if (segments.count.gpu || (n >= policy.ragged_keys && mean > policy.least_block)) return false;
  return segments.count.capacity <= policy.few_segments ||
         (!job.count.gpu && mean >= policy.long_segments);
}

} // namespace

void plan_segmented_sort(Planner& planner, const SortJob& job, const SegmentList& segments) {
  if (job.key.bits.begin == job.key.bits.end ||
      (!segments.offsets && segments.count.capacity <= 1)) {
    return plan_sort(planner, job);
  }
  const Planner::Scope scope{planner, "segmented sort"};
  planner.describe({Algorithm::onesweep, large_tile(planner, job).digit_bits});
  if (takes_workgroup_each(planner, job, segments))
    return plan_workgroup_each(planner, job, segments);
  if (segments.offsets)
    return plan_ragged_sort(planner, job, segments, ragged_shape(planner, job, segments));
  plan_network_rows(planner, job, segments.row_length);
}

} // namespace upsweep::core
