#include "primitives/hybrid_sort.hpp"

#include <algorithm>
#include <bit>

#include "primitives/algebra.hpp"
#include "primitives/multisplit.hpp"

namespace upsweep::core {
namespace {

constexpr std::uint32_t digit_bits = 8;

// Groups average between half of this and all of it.
constexpr std::uint32_t usual_mean = 1024;

// Enough to keep a large GPU evenly busy. Each takes a batch of groups.
constexpr std::uint32_t finishing_workgroups = 8192;

} // namespace

std::optional<HybridShape> hybrid_shape(const SortJob& job, const RadixTile& tile) {
  // Floats are never spread evenly over their bits. A GPU count may be far below its capacity.
  const std::uint32_t key_bits = size_of(job.key.type) * 8;
  const std::uint32_t n = job.count.capacity;
  if (info(job.key.type).kind == TypeKind::floating_point || key_bits < 32 || !job.key.is_whole() ||
      job.values.in.words() > 1 || job.count.gpu || tile.digit_bits != digit_bits ||
      n <= usual_mean) {
    return std::nullopt;
  }
  // A fallback starts again from the inputs, so the shortcut must reorder both of them or neither.
  if (job.values.out &&
      same_place(job.keys.in, job.keys.out) != same_place(job.values.in, job.values.out)) {
    return std::nullopt;
  }
  HybridShape shape;
  shape.group_bits = static_cast<std::uint32_t>(std::bit_width((n - 1) / usual_mean));
  shape.bins = usual_mean;
  // Larger groups cost less than more passes. A tile shows how large a workgroup may be.
  const std::uint32_t most_doublings = tile.route.threads >= 512 && tile.size() >= 8192 ? 2 : 1;
  if (shape.group_bits > 2 * digit_bits && shape.group_bits <= 2 * digit_bits + most_doublings) {
    shape.bins <<= shape.group_bits - 2 * digit_bits;
    shape.group_bits = 2 * digit_bits;
  }
  // An even number, so that the keys are back where the passes can start from.
  shape.top_passes = round_up(ceil_div(shape.group_bits, digit_bits), 2);
  if (shape.top_passes * digit_bits >= key_bits) return std::nullopt;
  // A quarter more than the mean is 8 standard deviations, or 6 in the densest group allowed.
  const std::uint32_t mean = ceil_div(n, 1U << shape.group_bits);
  const std::uint32_t room = mean + std::max(mean, usual_mean) / 4;
  shape.threads = room <= usual_mean ? 128 : std::max(shape.bins / 8, 256U);
  shape.items = ceil_div(room, shape.threads);
  return shape;
}

void plan_shortcut(Planner& planner, const SortJob& job, Passes& passes, const HybridShape& shape) {
  passes.plan_schedule(shape.group_bits, shape.top_passes);
  passes.plan_early_passes();
  const Planner::Scope scope{planner, "shortcut"};

  const std::uint32_t groups = 1U << shape.group_bits;
  const Array& keys = passes.keys_at(shape.top_passes);
  KeyOrder top = job.key;
  top.bits.begin = top.bits.end - shape.group_bits;
  const Array offsets = planner.scratch(4, groups + 1);
  plan_bucket_offsets(planner, top, keys, {}, job.count, offsets, passes.schedule());

  const std::uint32_t batch = ceil_div(groups, finishing_workgroups);
  Launch finish{"sort_finish", shape.threads};
  job.key.attach(finish);
  finish.with(word_sum().shader)
      .constant("ITEMS", shape.items)
      .constant("BINS_A_THREAD", shape.bins / shape.threads)
      .constant("BIN_BITS", static_cast<std::uint32_t>(std::countr_zero(shape.bins)))
      .flag("WRITES_KEYS", static_cast<bool>(job.keys.out))
      .read("offsets", offsets)
      .write("keys", keys, 1)
      .write("values", passes.values_at(shape.top_passes))
      .atomic("schedule", passes.schedule())
      .param("group_bits", shape.group_bits)
      .param("batch", batch);
  planner.dispatch("finish", std::move(finish), {{groups}, batch});
}

} // namespace upsweep::core
