// Scratch for a call and every smaller one. A smaller count may need more, where it takes a route
// with smaller tiles. Between two powers of two, scratch grows with the count as long as the tiles
// stay the same, so it is enough to plan the last count before each change.

#include <algorithm>

#include "core/planner.hpp"

namespace upsweep::core {
namespace {

struct Survey {
  using Tiles = std::vector<std::uint32_t>;

  const Target& target;
  const PlanFunction& plan;
  std::vector<ScratchNeed> needs;
  Status status;

  Tiles add(std::uint32_t count) {
    if (!status) return {};
    Planner planner{target, count};
    plan(planner);
    const auto sized = planner.finish();
    if (!sized) {
      status = sized.error();
      return {};
    }
    needs.resize(std::max(needs.size(), sized->scratch.size()));
    for (std::size_t index = 0; index < sized->scratch.size(); ++index) {
      needs[index].size = std::max(needs[index].size, sized->scratch[index].size);
      needs[index].usage |= sized->scratch[index].usage;
    }
    return planner.tiles();
  }

  // A nested primitive's count follows the call's, so its route may change anywhere.
  void bisect(std::uint32_t low, const Tiles& at_low, std::uint32_t high, const Tiles& at_high) {
    if (!status || at_low == at_high || high - low <= 1) return;
    const std::uint32_t middle = low + (high - low) / 2;
    const Tiles at_middle = add(middle);
    bisect(low, at_low, middle, at_middle);
    bisect(middle, at_middle, high, at_high);
  }
};

} // namespace

Result<std::vector<ScratchNeed>> scratch_needs(const Target& target, const PlanFunction& plan) {
  Survey survey{target, plan};
  for (std::uint32_t high = max_count + 1; high != 0; high /= 2) {
    const Survey::Tiles at_high = survey.add(high);
    const std::uint32_t low = high / 2 + 1;
    survey.bisect(low, survey.add(low), high, at_high);
  }
  survey.add(0);
  if (!survey.status) return survey.status.error();

  // Which buffer holds uniforms or indirect arguments depends on the count.
  std::uint64_t any_usage = 0;
  for (const ScratchNeed& need : survey.needs) any_usage |= need.usage;
  for (ScratchNeed& need : survey.needs) need.usage = any_usage;
  return std::move(survey.needs);
}

} // namespace upsweep::core
