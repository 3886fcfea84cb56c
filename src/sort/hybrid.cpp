#include "sort/hybrid.hpp"

#include <algorithm>
#include <bit>

#include "primitives/algebra.hpp"
#include "primitives/multisplit.hpp"

namespace upsweep::core {
namespace {

constexpr std::uint32_t digit_bits = 8;

} // namespace

std::optional<HybridShape> hybrid_shape(const Policy& policy, const SortJob& job,
                                        const SortTile& tile) {
  const std::uint32_t usual_mean = policy.hybrid_bucket_keys;
  // Floats are never spread evenly over their bits. A GPU count may be far below its capacity.
  const std::uint32_t key_bits = size_of(job.key.type) * 8;
  const std::uint32_t n = job.count.capacity;
  if (job.key.is_float() || key_bits < 32 || !job.key.is_whole() || job.values.in.words() > 1 ||
      job.count.gpu || tile.digit_bits != digit_bits || n <= usual_mean) {
    return std::nullopt;
  }
  // A fallback starts again from the inputs, so the shortcut must reorder both of them or neither.
  if (job.values.out &&
      same_place(job.keys.in, job.keys.out) != same_place(job.values.in, job.values.out)) {
    return std::nullopt;
  }
  HybridShape shape;
  shape.bucket_bits = static_cast<std::uint32_t>(std::bit_width((n - 1) / usual_mean));
  shape.bins = usual_mean;
  // Larger buckets cost less than more passes. The tile shows whether the device has room for the
  // workgroup that finishes buckets of four times the usual size.
  const std::uint32_t most_doublings =
      tile.route.threads >= usual_mean / 2 && tile.size() >= 8 * usual_mean ? 2 : 1;
  if (shape.bucket_bits > 2 * digit_bits && shape.bucket_bits <= 2 * digit_bits + most_doublings) {
    shape.bins <<= shape.bucket_bits - 2 * digit_bits;
    shape.bucket_bits = 2 * digit_bits;
  }
  // An even number, so that the keys are back where the passes can start from.
  shape.top_passes = round_up(ceil_div(shape.bucket_bits, digit_bits), 2);
  if (shape.top_passes * digit_bits >= key_bits) return std::nullopt;
  // A quarter more than the mean is 8 standard deviations, or 6 in the densest bucket allowed.
  const std::uint32_t mean = ceil_div(n, 1U << shape.bucket_bits);
  const std::uint32_t room = mean + std::max(mean, usual_mean) / 4;
  shape.threads = room <= usual_mean ? least_threads : std::max(shape.bins / 8, 2 * least_threads);
  shape.items = ceil_div(room, shape.threads);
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
  plan_bucket_offsets(planner, top, keys, {}, job.count, offsets, schedule.slice(1, 1));

  const std::uint32_t batch = ceil_div(buckets, planner.policy().hybrid_finish_groups);
  Launch finish{"sort/finish", shape.threads};
  job.key.attach(finish);
  finish.with(word_sum().shader)
      .constant("ITEMS", shape.items)
      .constant("STAGING_WORDS", bins_staging_words(planner.target(), shape.threads,
                                                    shape.threads * shape.items, shape.bins))
      .constant("BINS_PER_THREAD", shape.bins / shape.threads)
      .constant("BIN_BITS", static_cast<std::uint32_t>(std::countr_zero(shape.bins)))
      .flag("WRITES_KEYS", static_cast<bool>(job.keys.out))
      .read("offsets", offsets)
      .write("keys", keys, 1)
      .write("values", passes.values[shape.top_passes])
      .atomic("schedule", schedule)
      .param("bucket_bits", shape.bucket_bits)
      .param("batch", batch);
  planner.dispatch("finish", std::move(finish), {{buckets}, batch});
}

} // namespace upsweep::core
