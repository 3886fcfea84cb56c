#include "sort/hybrid.hpp"

#include <algorithm>
#include <cmath>

#include "primitives/multisplit.hpp"
#include "sort/finish.hpp"

namespace upsweep::core {
namespace {

constexpr std::uint32_t digit_bits = 8;

} // namespace

std::optional<HybridShape> hybrid_shape(const Planner& planner, const SortJob& job,
                                        const SortTile& tile) {
  // Floats are never spread evenly over their bits. A GPU count may be far below its capacity.
  const std::uint32_t key_bits = size_of(job.key.type) * 8;
  const std::uint32_t n = job.count.capacity;
  const SortTile small = pack_tile(planner, job.key, 0);
  if (job.key.is_float() || key_bits < 32 || !job.key.is_whole() || job.values.in.words() > 1 ||
      job.count.gpu || tile.digit_bits != digit_bits || n <= small.size()) {
    return std::nullopt;
  }
  // A fallback starts again from the inputs, so the shortcut must reorder both of them or neither.
  if (job.is_half_in_place()) return std::nullopt;
  HybridShape shape;
  // Small packs are the quickest, but the shortcut must save at least two passes.
  shape.bucket_bits = std::min(bits_for(ceil_div(n, small.size())), key_bits - 2 * digit_bits);
  // An even number, so that the keys are back where the passes can start from.
  shape.top_passes = round_up(ceil_div(shape.bucket_bits, digit_bits), 2);
  const std::uint32_t mean = ceil_div(n, 1U << shape.bucket_bits);
  const SortTile pack = mean <= small.size() ? small : pack_tile(planner, job.key, n);
  if (mean > pack.size()) return std::nullopt;
  // A bucket has room for 8 standard deviations more than the mean.
  const auto room = mean + static_cast<std::uint32_t>(8 * std::sqrt(mean));
  shape.pack = ranking_tile(pack.route.threads, ceil_div(room, pack.route.threads));
  if (!can_rank(planner.target(), job.key, shape.pack)) return std::nullopt;
  return shape;
}

void plan_shortcut(Planner& planner, const Passes& passes, OneSweep& sweep,
                   const HybridShape& shape) {
  const SortJob& job = passes.job;
  const Array schedule = sweep.plan_schedule(shape.bucket_bits, shape.top_passes);
  sweep.plan_early_passes();
  const Planner::Scope scope{planner, "shortcut"};

  const std::uint32_t buckets = 1U << shape.bucket_bits;
  const Array& keys = passes.keys[shape.top_passes];
  KeyOrder top = job.key;
  top.bits.begin = top.bits.end - shape.bucket_bits;
  const Array offsets = planner.scratch(4, buckets + 1);
  plan_bucket_offsets(planner, top, keys, {}, job.count, offsets, schedule, shape.pack.size());

  const Array& values = passes.values[shape.top_passes];
  planner.dispatch("finish",
                   finish_launch(planner.target(), "bucket", job.key, shape.pack,
                                 {keys, job.keys.out ? keys : Array{}}, {values, values})
                       .read("offsets", offsets)
                       .uniform("schedule", schedule, "vec4u")
                       .param("bucket_bits", shape.bucket_bits),
                   {{buckets}});
}

} // namespace upsweep::core
