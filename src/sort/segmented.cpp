// Short segments are sorted in one kernel: a workgroup for each or, if they are tiny, many to a
// workgroup. Long ones take a merge or OneSweep's passes, which the GPU skips if there are none.

#include <algorithm>

#include "primitives/copy.hpp"
#include "primitives/scan.hpp"
#include "sort/block.hpp"
#include "sort/onesweep.hpp"

namespace upsweep::core {
namespace {

const Algebra& word_maximum() {
  static const Algebra algebra = *Algebra::create(Type::u32, Op::max);
  return algebra;
}

SortTile large_tile(const Planner& planner, SortJob job) {
  job.count.capacity = std::max(job.count.capacity, planner.policy().block_route);
  return choose_tile(planner.target(), job, true);
}

// The smallest tile for a row, or for the mean length with some slack. Few shapes mean few kernels.
SortTile tile_for_segment(const Planner& planner, const SortJob& job, const SegmentList& segments) {
  const Policy& policy = planner.policy();
  const std::uint32_t n = job.count.capacity;
  const std::uint64_t mean = n / std::max(segments.count.capacity, 1U);
  const std::uint64_t wanted =
      segments.offsets
          ? std::max<std::uint64_t>(mean * policy.block_slack / 100, policy.least_block)
          : segments.row_length;
  const auto length = static_cast<std::uint32_t>(std::min<std::uint64_t>(n, wanted));
  SortTile tile = large_tile(planner, job);
  Route& route = tile.route;
  if (length <= policy.least_block)
    route.threads = std::min(route.threads, policy.least_block_threads);
  route.items = std::min(route.items, round_up(ceil_div(std::max(length, 1U), route.threads), 4));
  return tile;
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
  planner.describe({Algorithm::onesweep, tile.digit_bits});
  Array offsets = segments.offsets;
  const bool scans_offsets = offsets && segments.count.capacity > planner.policy().few_segments;
  if (scans_offsets) {
    offsets = planner.scratch(4, offsets.length);
    plan_scan(planner, {word_maximum(), segments.offsets, {offsets.length}}, {offsets});
  }
  Launch launch = block_launch(planner, job, tile, offsets ? "segment" : "row");
  launch.flag("OFFSETS_RISE", scans_offsets)
      .read("offsets", offsets)
      .param("row_length", segments.row_length);
  const Grid grid = offsets ? Grid{job.count, tile.size(), offsets.length + 1, offsets.length + 1}
                            : Grid{job.count, segments.row_length};
  if (job.count.capacity <= tile.size() || (!offsets && segments.row_length <= tile.size())) {
    return planner.dispatch("segments", std::move(launch), grid);
  }

  // `any_long` follows the spans, since a ninth binding is past the default limit.
  const std::uint32_t tiles = job.count.tiles(tile.size()).capacity;
  const Array spans = planner.scratch(8, tiles * 2 + 1);
  launch.atomic("spans", spans).param("any_long_at", tiles * 2);
  if (merges_long_segments(planner, job, segments, tile)) {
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

void plan_windows(Planner& planner, const SortJob& job, const SegmentList& segments) {
  const Policy& policy = planner.policy();
  SortTile block = segments.offsets && job.count.capacity > policy.least_block
                       ? large_tile(planner, job)
                       : choose_tile(planner.target(), job, true);
  planner.describe({Algorithm::onesweep, block.digit_bits});
  // A block reaches past its window, and a segment that is no longer than the difference is never
  // long.
  SortTile window = block;
  window.route.items = std::max(block.route.items * policy.window_share / 100, 1U);
  // A block sorts on the segment's number too, and one bit more often saves it a pass. That needs a
  // thread for each value, and counters that are no more than the keys.
  const SortTile wider{block.route, block.digit_bits + 1};
  const std::uint32_t words =
      wider.staging_words(planner.target()) + block.size() / 16 + 2 * variable_words;
  if (block.ranks_by_atomics() && wider.radix() <= block.route.threads &&
      wider.radix() / 32 <= block.route.items &&
      words * 4 <= planner.target().device().max_workgroup_bytes) {
    block = wider;
  }
  const Extent windows = job.count.tiles(window.size());
  const bool all_short =
      job.count.capacity <= block.size() ||
      (!segments.offsets && (segments.row_length <= block.size() - window.size() ||
                             window.size() % segments.row_length == 0));

  const Array heads = plan_heads(planner, segments, job.count);
  const Array first_heads = all_short ? Array{} : planner.scratch(4, windows.capacity);
  const Array last_heads = all_short ? Array{} : planner.scratch(4, windows.capacity);
  planner.dispatch("short segments",
                   block_launch(planner, job, block, "window")
                       .read("heads", heads)
                       .constant("WINDOW_KEYS", window.size())
                       .write("first_heads", first_heads)
                       .write("last_heads", last_heads),
                   {job.count, window.size()});
  if (all_short) return;

  const Planner::Scope long_scope{planner, "long segments"};
  const Array spans = planner.scratch(8, windows.capacity * 2);
  const Array any_long = planner.scratch(4, 1);
  plan_scan(planner, {word_maximum(), last_heads, windows}, {last_heads});
  plan_fill(planner, "clear count", any_long, {1});
  planner.dispatch("spans",
                   Launch{"sort/list_spans", planner.threads()}
                       .constant("WINDOW_KEYS", window.size())
                       .constant("BLOCK_KEYS", block.size())
                       .read("first_heads", first_heads)
                       .read("last_heads", last_heads)
                       .read("elements", planner.value_of(job.count))
                       .write("spans", spans)
                       .atomic("any_long", any_long),
                   {windows, planner.threads()});
  SortJob rest = job;
  rest.count = planner.gpu_extent(any_long, job.count.capacity);
  const Passes passes{planner, rest, window, spans};
  OneSweep sweep{planner, passes};
  sweep.plan_clear();
  sweep.plan_offsets();
  sweep.plan_passes();
}

} // namespace

void plan_segmented_sort(Planner& planner, const SortJob& job, const SegmentList& segments) {
  if (job.key.bits.begin == job.key.bits.end ||
      (!segments.offsets && segments.count.capacity <= 1)) {
    return plan_sort(planner, job);
  }
  const Planner::Scope scope{planner, "segmented sort"};
  // A count on the GPU leaves the mean length unknown.
  const bool knows_mean = !segments.offsets || (!segments.count.gpu && !job.count.gpu);
  const bool are_few = (!segments.offsets || !segments.count.gpu) &&
                       segments.count.capacity <= planner.policy().few_segments;
  if (are_few || (knows_mean &&
                  segments.count.capacity <= job.count.capacity / planner.policy().long_segments)) {
    return plan_workgroup_each(planner, job, segments);
  }
  plan_windows(planner, job, segments);
}

} // namespace upsweep::core
