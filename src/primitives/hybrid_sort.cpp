#include "primitives/hybrid_sort.hpp"

#include <algorithm>
#include <bit>

#include "primitives/algebra.hpp"
#include "primitives/multisplit.hpp"

namespace upsweep::core {
namespace {

constexpr std::uint32_t digit_bits = 8;
constexpr std::uint32_t threads = 256;

// Groups average between half of this and all of it.
constexpr std::uint32_t usual_mean = 1024;

} // namespace

std::optional<HybridShape> hybrid_shape(const SortJob& job, const RadixTile& tile) {
  // Floats are never spread evenly over their bits. A GPU count may be far below its capacity.
  const std::uint32_t key_bits = size_of(job.key.type) * 8;
  const std::uint32_t n = job.count.capacity;
  if (info(job.key.type).kind == TypeKind::floating_point || key_bits < 32 ||
      job.key.bits.begin != 0 || job.key.bits.end != key_bits || job.values.in.words() > 1 ||
      job.count.gpu || tile.key_is_token || tile.digit_bits != digit_bits || n <= usual_mean) {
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
  if (shape.group_bits == 2 * digit_bits + 1) { // Larger groups cost less than more passes.
    --shape.group_bits;
    shape.bins *= 2;
  }
  // An even number, so that the keys are back where the passes can start from.
  shape.top_passes = round_up(ceil_div(shape.group_bits, digit_bits), 2);
  if (shape.top_passes * digit_bits >= key_bits) return std::nullopt;
  // A quarter more than the mean is 8 standard deviations, or 6 in the densest group allowed.
  const std::uint32_t mean = ceil_div(n, 1U << shape.group_bits);
  shape.items = ceil_div(mean + std::max(mean, usual_mean) / 4, threads);
  return shape;
}

Extent plan_shortcut(Planner& planner, const SortJob& job, Passes& passes,
                     const HybridShape& shape) {
  const std::uint32_t n = job.count.capacity;
  const std::uint32_t groups = 1U << shape.group_bits;
  const Array counts = planner.scratch(4, 2);
  const Array left = counts.slice(1, 1);
  planner.dispatch("choose",
                   Launch{"sort_choose", threads}
                       .read("status", passes.status())
                       .write("counts", counts)
                       .param("digits", passes.count())
                       .param("group_bits", shape.group_bits),
                   {job.count, 1, 1, 1});
  {
    const Planner::Scope scope{planner, "shortcut"};
    const Extent count = planner.gpu_extent(counts.slice(0, 1), n);
    // The first stop is the input, the last may lack the keys, and those between take turns.
    for (std::uint32_t step = 0; step < shape.top_passes; ++step) {
      passes.plan_onesweep_pass(passes.count() - shape.top_passes + step, step, step + 1, count);
    }
    const Array& keys = passes.keys_at(shape.top_passes);
    KeyOrder top = job.key;
    top.bits.begin = top.bits.end - shape.group_bits;
    const Array offsets = planner.scratch(4, groups + 1);
    plan_bucket_offsets(planner, top, keys, {}, count, offsets);

    Launch finish{"sort_finish", threads};
    job.key.attach(finish);
    finish.with(word_sum().shader)
        .constant("ITEMS", shape.items)
        .constant("BINS_A_THREAD", shape.bins / threads)
        .constant("BIN_BITS", static_cast<std::uint32_t>(std::countr_zero(shape.bins)))
        .flag("WRITES_KEYS", static_cast<bool>(job.keys.out))
        .read("offsets", offsets)
        .write("keys", keys, 1)
        .write("values", passes.values_at(shape.top_passes))
        .atomic("left", left)
        .param("group_bits", shape.group_bits)
        .param("count", n);
    planner.dispatch("finish", std::move(finish), {count.tiles(n).times(groups)});
  }
  return planner.gpu_extent(left, n);
}

} // namespace upsweep::core
