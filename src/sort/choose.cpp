// Chooses how a sort runs.

#include "primitives/visit.hpp"
#include "sort/block.hpp"
#include "sort/hybrid.hpp"
#include "sort/sample.hpp"
#include "tuning/routing.hpp"

namespace upsweep::core {
namespace {

void plan_without_digits(Planner& planner, const SortJob& job) {
  if (job.keys.out) plan_copy(planner, "copy keys", job.keys.in, job.keys.out, job.count);
  if (job.values.in) {
    plan_copy(planner, "copy values", job.values.in, job.values.out, job.count);
  } else if (job.values.out) {
    plan_fill(planner, "indices", job.values.out, job.count, 0, 1);
  }
}

void plan_generation(Planner& planner, const SortJob& job) {
  Launch launch{"sort/generate", planner.threads()};
  const std::uint32_t chunk = add_visit(launch, job.generate);
  planner.dispatch("generate", std::move(launch), {job.count, chunk});
}

// Nobody can tell equal bytes apart, so their counts are all that a sort needs of them.
bool only_counts(const SortJob& job, const SortTile& tile) {
  return size_of(job.key.type) == 1 && job.key.is_whole() && job.keys.out && !job.values.out &&
         job.algorithm == Algorithm::automatic && !is_for_small_inputs(tile.route.algorithm);
}

void plan_counting(Planner& planner, const SortJob& job, SortTile tile) {
  tile.digit_bits = 8;
  const Passes passes{planner, {job.key, job.count, {job.keys.in}, {}, {}, job.generate}, tile};
  OneSweep sweep{planner, passes};
  sweep.plan_clear();
  sweep.plan_offsets();

  Launch fill{"sort/fill_bytes", planner.threads()};
  const std::uint32_t vector = packed_vector_length(1);
  const std::uint32_t keys = fill.threads() * planner.policy().words_in_flight * 4;
  job.key.attach(fill);
  fill.constant("VECTOR", vector)
      .constant("TILE", keys)
      .read("status", sweep.status())
      .write("keys_out", job.keys.out, vector);
  planner.dispatch("fill", std::move(fill), {job.count, keys});
}

void plan_onesweep(Planner& planner, const Passes& passes,
                   const std::optional<HybridShape>& hybrid) {
  OneSweep sweep{planner, passes};
  sweep.plan_clear();
  sweep.plan_offsets();
  if (hybrid) {
    plan_shortcut(planner, passes, sweep, *hybrid);
  } else if (sweep.may_skip_passes()) {
    sweep.plan_schedule();
  }
  sweep.plan_passes();
}

} // namespace

void plan_sort(Planner& planner, const SortJob& job) {
  using enum Algorithm;
  const Planner::Scope scope{planner, "sort"};
  SortTile tile = choose_tile(planner.target(), job);
  Algorithm& algorithm = tile.route.algorithm;
  // Each gives way to the next where it does not fit the job or the device.
  const auto levels = algorithm == sample ? sample_shape(planner, job, tile) : std::nullopt;
  if (algorithm == sample && !levels) algorithm = hybrid;
  const auto shortcut = algorithm == hybrid ? hybrid_shape(planner, job, tile) : std::nullopt;
  if (algorithm == hybrid && !shortcut) algorithm = onesweep;
  planner.describe({algorithm, tile.digit_bits});

  if (only_counts(job, tile)) return plan_counting(planner, job, tile);

  // OneSweep generates keys as it counts them.
  const bool has_digits = job.key.digits(tile.digit_bits) != 0;
  const bool sweeps = has_digits && (algorithm == onesweep || algorithm == hybrid);
  if (job.generate && !sweeps) plan_generation(planner, job);

  if (!has_digits) return plan_without_digits(planner, job);
  if (sweeps) return plan_onesweep(planner, {planner, job, tile}, shortcut);
  if (levels) return plan_sample_sort(planner, job, *levels);
  if (algorithm == merge) return plan_merge_sort(planner, job, tile);
  if (algorithm != one_workgroup) return plan_reduce_then_scan(planner, {planner, job, tile});
  planner.dispatch("one workgroup", block_launch(planner, job, tile, "span"),
                   {job.count, tile.size()});
}

} // namespace upsweep::core
