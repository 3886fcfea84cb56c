#include "sort/onesweep.hpp"

#include <algorithm>
#include <bit>

#include "primitives/visit.hpp"
#include "sort/block.hpp"

namespace upsweep::core {
namespace {

// The words of sort/parts/schedule.wgsl.
constexpr std::uint32_t early = 0;
constexpr std::uint32_t late = 1;

} // namespace

OneSweep::OneSweep(Planner& planner, const Passes& passes)
    : planner_(planner), passes_(passes),
      status_(planner.scratch(4, first_row(2) * passes.tile.radix())) {}

void OneSweep::plan_clear() {
  core::plan_clear(planner_, status_, offset_rows().times(passes_.tile.radix()));
}

void OneSweep::plan_offsets() {
  const SortJob& job = passes_.job;
  const SortTile& tile = passes_.tile;
  const Policy& policy = planner_.policy();
  // A batch of digits fits one word.
  const std::uint32_t batch = std::min(passes_.count, 4U);
  const std::uint32_t batches = ceil_div(passes_.count, batch);
  // Copies of the counters avoid bank conflicts, but only long inputs repay clearing them.
  const std::uint32_t room =
      std::min(planner_.target().device().max_workgroup_bytes / 8, policy.digit_counters);
  const std::uint32_t copies =
      passes_.is_long ? std::max(room / (batches * batch * tile.radix()), 1U) : 1;
  const std::uint32_t threads =
      passes_.is_long ? planner_.threads(policy.streaming_threads) : tile.route.threads;

  Launch launch = tile.digit_launch("sort/offsets", job.key, threads);
  const std::uint32_t chunk = job.generate
                                  ? add_visit(launch, job.generate)
                                  : add_visit(planner_, launch, passes_.keys[0], !passes_.spans);
  add_spans(launch, passes_.spans)
      .constant("TILE", tile.size())
      .constant("DIGITS", passes_.count)
      .constant("BATCH", batch)
      .constant("BATCHES", batches)
      .constant("COPIES", std::bit_floor(copies))
      .constant("COUNTS_PER_THREAD", ceil_div(passes_.count * tile.radix(), threads))
      .atomic("status", status_)
      .param("rows", first_row(0));
  planner_.dispatch("offsets", std::move(launch),
                    passes_.spans ? passes_.grid()
                                  : visiting_grid(planner_, job.count, chunk, threads));
}

// The first and the last pass always run, and others are left out in pairs. A GPU count may be too
// small to repay the schedule of a few passes.
bool OneSweep::may_skip_passes() const {
  return passes_.is_long && !passes_.packs && passes_.count >= (passes_.job.count.gpu ? 5 : 4) &&
         passes_.tile.digit_bits == 8;
}

Array OneSweep::plan_schedule(std::uint32_t bucket_bits, std::uint32_t early_passes) {
  schedule_ = planner_.scratch(4, 4, usage::uniform);
  early_passes_ = early_passes;
  planner_.dispatch("schedule",
                    Launch{"sort/schedule", passes_.tile.radix()}
                        .constant("DIGITS", passes_.count)
                        .constant("EARLY_PASSES", early_passes)
                        .read("status", status_)
                        .write("schedule", schedule_)
                        .param("bucket_bits", bucket_bits),
                    {passes_.job.count, 1, 1, 1});
  return schedule_;
}

void OneSweep::plan_one_pass(std::string_view label, std::uint32_t index,
                             std::uint32_t schedule_word) {
  Pass pass = passes_.pass(index);
  pass.strategy.prefix = "look_back";
  if (schedule_) pass.strategy.schedule = "chosen";
  pass.prefixes = status_;
  pass.schedule = schedule_;
  pass.schedule_word = schedule_word;
  pass.rows = first_row(index % 2);
  pass.next_rows = first_row(1 - index % 2);
  plan_pass(planner_, cat(label, " ", index), passes_.tile, pass, passes_.grid());
}

void OneSweep::plan_early_passes() {
  for (std::uint32_t index = 0; index < early_passes_; ++index) plan_one_pass("pass", index, early);
}

void OneSweep::plan_passes() {
  for (std::uint32_t index = 0; index < passes_.count; ++index)
    plan_one_pass(index < early_passes_ ? "reserve" : "pass", index, late);
}

} // namespace upsweep::core
