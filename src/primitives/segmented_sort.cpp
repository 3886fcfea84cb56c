// Short segments are sorted in one kernel: a workgroup for each or, if they are tiny, many to a
// workgroup. Long ones take a merge or OneSweep's passes, which the GPU skips if there are none.

#include "primitives/segmented_sort.hpp"

#include <algorithm>

#include "core/routing.hpp"
#include "primitives/copy.hpp"
#include "primitives/merge_sort.hpp"
#include "primitives/radix_passes.hpp"
#include "primitives/radix_sort.hpp"
#include "primitives/scan.hpp"

namespace upsweep::core {
namespace {

// Where lengths are unknown, a block has room for so many keys at least. A smaller one would leave
// segments to the passes, which costs more than it saves.
constexpr std::uint32_t few_keys = 2048;
constexpr std::uint32_t large_tiles_from = 1U << 20U;

// So many segments get a workgroup each however short, and that can look at all their offsets.
constexpr std::uint32_t few_segments = 1024;

// From this mean length on, any number of segments get a workgroup each.
constexpr std::uint32_t long_mean = 512;

// Up to here a merge is bearable even if, against the odds, one segment has all the keys.
constexpr std::uint32_t most_keys_to_merge = 1U << 17U;

// Up to so many tiles, passes with nothing to do cost less than finding that out.
constexpr std::uint32_t few_tiles = 512;

const Algebra& word_maximum() {
  static const Algebra algebra = *Algebra::create(Type::u32, Op::max);
  return algebra;
}

RadixTile large_tile(const Planner& planner, SortJob job) {
  job.count.capacity = std::max(job.count.capacity, large_tiles_from);
  return {planner.target(), job, true};
}

// The smallest tile for a row, or for nearly twice the mean length. Few shapes mean few kernels.
RadixTile tile_for_segment(const Planner& planner, const SortJob& job,
                           const SegmentList& segments) {
  const std::uint32_t n = job.count.capacity;
  const std::uint32_t mean = n / std::max(segments.count.capacity, 1U);
  const std::uint32_t length =
      std::min(n, segments.offsets ? std::max(mean + mean / 4 * 3, few_keys) : segments.row_length);
  RadixTile tile = large_tile(planner, job);
  Route& route = tile.route;
  if (length <= few_keys) route.threads = std::min(route.threads, 256U);
  route.items = std::min(route.items, round_up(ceil_div(std::max(length, 1U), route.threads), 4));
  return tile;
}

// A merge has two dispatches to OneSweep's five or more, which counts if no segment is long.
bool merges_long_segments(const Planner& planner, const SortJob& job, const SegmentList& segments,
                          const RadixTile& tile) {
  const std::uint32_t n = job.count.capacity;
  const Algorithm unsegmented = RadixTile{planner.target(), job}.route.algorithm;
  return most_tiles(unsegmented) || (segments.offsets && n <= most_keys_to_merge &&
                                     n / tile.size() <= segments.count.capacity);
}

void plan_workgroup_each(Planner& planner, const SortJob& job, const SegmentList& segments) {
  const RadixTile tile = tile_for_segment(planner, job, segments);
  planner.describe({Algorithm::onesweep, tile.digit_bits});
  Array offsets = segments.offsets;
  const bool scans_offsets = offsets && segments.count.capacity > few_segments;
  if (scans_offsets) {
    offsets = planner.scratch(4, offsets.length);
    plan_scan(planner, {word_maximum(), segments.offsets, {offsets.length}}, {offsets});
  }
  Launch launch = tile.block_launch(planner, job);
  launch.flag("OWN_SEGMENT")
      .flag("OFFSETS_RISE", scans_offsets)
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
  launch.atomic("spans", spans);
  if (merges_long_segments(planner, job, segments, tile)) {
    planner.dispatch("short segments", std::move(launch), grid);
    const Planner::Scope scope{planner, "long segments"};
    return plan_merge_sort(planner, job, tile, spans);
  }
  const Array any_long = offsets && tiles > few_tiles ? spans.slice(tiles * 2, 1) : Array{};
  if (any_long) plan_fill(planner, "clear count", any_long, {1});
  Passes passes{planner, job, tile, spans};
  planner.dispatch("short segments",
                   launch.write("status", passes.status())
                       .param("any_long_at", tiles * 2)
                       .param("passes", passes.count()),
                   grid);
  const Planner::Scope scope{planner, "long segments"};
  if (any_long) passes.follow(planner.gpu_extent(any_long, job.count.capacity));
  passes.plan_offsets();
  passes.plan_onesweep_passes();
}

void plan_windows(Planner& planner, const SortJob& job, const SegmentList& segments) {
  // A block reaches a fifth of itself past its window, so a segment of that length is never long.
  RadixTile block = segments.offsets && job.count.capacity > few_keys
                        ? large_tile(planner, job)
                        : RadixTile{planner.target(), job, true};
  planner.describe({Algorithm::onesweep, block.digit_bits});
  RadixTile window = block;
  window.route.items = std::max(block.route.items * 4 / 5, 1U);
  // A block sorts on the segment's number too, and a ninth bit often saves it a pass.
  if (block.by_atomics() && block.route.threads >= 512 && block.route.items >= 16)
    block.digit_bits = 9;
  const Extent windows = job.count.tiles(window.size());
  const bool all_short =
      job.count.capacity <= block.size() ||
      (!segments.offsets && (segments.row_length <= block.size() - window.size() ||
                             window.size() % segments.row_length == 0));

  const Array heads = plan_heads(planner, segments, job.count);
  const Array first_heads = all_short ? Array{} : planner.scratch(4, windows.capacity);
  const Array last_heads = all_short ? Array{} : planner.scratch(4, windows.capacity);
  planner.dispatch("short segments",
                   block.block_launch(planner, job, heads)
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
                   Launch{"sort_spans", planner.threads()}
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
  Passes passes{planner, rest, window, spans};
  passes.plan_clear();
  passes.plan_offsets();
  passes.plan_onesweep_passes();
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
  const bool are_few =
      (!segments.offsets || !segments.count.gpu) && segments.count.capacity <= few_segments;
  if (are_few || (knows_mean && segments.count.capacity <= job.count.capacity / long_mean)) {
    return plan_workgroup_each(planner, job, segments);
  }
  plan_windows(planner, job, segments);
}

} // namespace upsweep::core
