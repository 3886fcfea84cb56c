// Chooses how a sort runs.

#include "primitives/visit.hpp"
#include "sort/block.hpp"
#include "sort/hybrid.hpp"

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
  const auto shortcut =
      algorithm == hybrid ? hybrid_shape(planner.policy(), job, tile) : std::nullopt;
  if (algorithm == hybrid && !shortcut) algorithm = onesweep;
  planner.describe({algorithm, tile.digit_bits});

  // OneSweep generates keys as it counts them.
  const bool has_digits = job.key.digits(tile.digit_bits) != 0;
  const bool sweeps = has_digits && (algorithm == onesweep || algorithm == hybrid);
  if (job.generate && !sweeps) plan_generation(planner, job);

  if (!has_digits) return plan_without_digits(planner, job);
  if (sweeps) return plan_onesweep(planner, {planner, job, tile}, shortcut);
  if (algorithm == merge) return plan_merge_sort(planner, job, tile);
  if (algorithm != one_workgroup) return plan_reduce_then_scan(planner, {planner, job, tile});
  planner.dispatch("one workgroup", block_launch(planner, job, tile, "span"),
                   {job.count, tile.size()});
}

} // namespace upsweep::core
