// Chooses how a radix sort runs.

#include "primitives/radix_sort.hpp"

#include "primitives/hybrid_sort.hpp"
#include "primitives/merge_sort.hpp"
#include "primitives/visit.hpp"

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
  Launch launch{"generate", planner.threads()};
  const std::uint32_t chunk = add_visit(launch, planner.threads(), job.generate);
  planner.dispatch("generate", std::move(launch), {job.count, chunk});
}

} // namespace

void plan_sort(Planner& planner, const SortJob& job) {
  const Planner::Scope scope{planner, "sort"};
  RadixTile tile{planner.target(), job};
  Algorithm& algorithm = tile.route.algorithm;
  const auto hybrid = algorithm == Algorithm::hybrid ? hybrid_shape(job, tile) : std::nullopt;
  if (algorithm == Algorithm::hybrid && !hybrid) algorithm = Algorithm::onesweep;
  planner.describe({algorithm, tile.digit_bits});

  const bool has_digits = job.key.digits(tile.digit_bits) != 0;
  const bool sweeps = has_digits && (algorithm == Algorithm::onesweep || hybrid);
  if (job.generate && !sweeps) plan_generation(planner, job);
  if (!has_digits) return plan_without_digits(planner, job);
  if (algorithm == Algorithm::one_workgroup) {
    return planner.dispatch("one workgroup", tile.block_launch(planner, job),
                            {job.count, tile.size()});
  }
  if (algorithm == Algorithm::merge) return plan_merge_sort(planner, job, tile);
  Passes passes{planner, job, tile};
  if (!sweeps) return passes.plan_reduce_then_scan();
  passes.plan_clear();
  passes.plan_offsets();
  if (hybrid) {
    plan_shortcut(planner, job, passes, *hybrid);
  } else if (passes.may_skip()) {
    passes.plan_schedule();
  }
  passes.plan_onesweep_passes();
}

} // namespace upsweep::core
