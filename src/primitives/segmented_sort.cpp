// Short segments are sorted many to a workgroup, in one kernel. Long ones take OneSweep's passes,
// which the GPU skips if there are none.

#include "primitives/segmented_sort.hpp"

#include <algorithm>

#include "primitives/copy.hpp"
#include "primitives/radix_passes.hpp"
#include "primitives/radix_sort.hpp"
#include "primitives/scan.hpp"

namespace upsweep::core {
namespace {

// Past a few keys, a block is as large as for so many. A smaller one would leave segments to the
// passes, which costs more than it saves.
constexpr std::uint32_t few_keys = 2048;
constexpr std::uint32_t large_tiles_from = 1U << 20U;

const Algebra& word_maximum() {
  static const Algebra algebra = *Algebra::create(Type::u32, Op::max);
  return algebra;
}

} // namespace

void plan_segmented_sort(Planner& planner, const SortJob& job, const SegmentList& segments) {
  if (job.key.bits.begin == job.key.bits.end ||
      (!segments.offsets && segments.count.capacity <= 1)) {
    return plan_sort(planner, job);
  }
  const Planner::Scope scope{planner, "segmented sort"};
  // A block reaches a fifth of itself past its window, so a segment of that length is never long.
  SortJob routed = job;
  if (segments.offsets && job.count.capacity > few_keys)
    routed.count.capacity = std::max(job.count.capacity, large_tiles_from);
  RadixTile block{planner.target(), routed, true};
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
                   block.block_launch(planner, job)
                       .constant("WINDOW_KEYS", window.size())
                       .read("heads", heads)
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
  passes.plan_offsets();
  passes.plan_onesweep_passes();
}

} // namespace upsweep::core
