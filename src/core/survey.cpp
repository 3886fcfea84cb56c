#include "core/survey.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace upsweep::core {
namespace {

// Numbers that change whenever a call takes another route.
using Signature = std::vector<std::uint32_t>;
using Visit = std::function<Signature(std::uint32_t count)>;

// A nested primitive's count follows the call's, so its route may change anywhere.
void bisect(const Visit& visit, std::uint32_t low, const Signature& at_low, std::uint32_t high,
            const Signature& at_high) {
  if (at_low == at_high || high - low <= 1) return;
  const std::uint32_t middle = low + (high - low) / 2;
  const Signature at_middle = visit(middle);
  bisect(visit, low, at_low, middle, at_middle);
  bisect(visit, middle, at_middle, high, at_high);
}

// Visits both sides of every power of two up to `capacity`, and of every change between them.
void survey(std::uint32_t capacity, const Visit& visit) {
  for (std::uint32_t high = std::bit_ceil(capacity); high != 0; high /= 2) {
    const Signature at_high = visit(high);
    bisect(visit, high / 2 + 1, visit(high / 2 + 1), high, at_high);
  }
  visit(0);
}

} // namespace

// A smaller count may need more, where it takes a route with smaller tiles. As long as the tiles
// stay the same, scratch grows with the count.
Result<std::vector<ScratchNeed>> scratch_needs(const Target& target, const PlanFunction& plan) {
  std::vector<ScratchNeed> needs;
  std::uint64_t any_usage = 0;
  Status status;
  survey(max_count, [&](std::uint32_t count) -> Signature {
    if (!status) return {};
    Planner planner{target, {}, {count, max_count}};
    plan(planner);
    const auto sized = planner.finish();
    if (!sized) {
      status = sized.error();
      return {};
    }
    needs.resize(std::max(needs.size(), sized->scratch.size()));
    for (std::size_t index = 0; index < sized->scratch.size(); ++index) {
      needs[index].size = std::max(needs[index].size, sized->scratch[index].size);
      any_usage |= sized->scratch[index].usage;
    }
    return planner.tiles();
  });
  if (!status) return status.error();

  // Which buffer holds uniforms or indirect arguments depends on the count.
  for (ScratchNeed& need : needs) need.usage = any_usage;
  return needs;
}

Result<Plan> plan_every_kernel(const Target& target, const BufferQuery& query,
                               const PlanFunction& plan) {
  Planner whole_call{target, query};
  plan(whole_call);
  if (const auto planned = whole_call.finish(); !planned) return planned;

  Plan kernels;
  std::set<std::uint32_t> known;
  const std::vector<std::uint32_t>& capacities = whole_call.capacities();
  const auto greatest_other = std::max_element(capacities.begin() + 1, capacities.end());
  for (std::uint32_t others = capacities.size() > 1 ? std::bit_ceil(*greatest_other) : 0;;
       others /= 2) {
    survey(capacities.at(0), [&](std::uint32_t count) {
      Planner planner{target, query, {count, others}};
      plan(planner);
      auto planned = planner.finish();
      Signature ids;
      // A smaller call that is refused needs no kernels.
      for (Dispatch& dispatch : planned ? std::span{planned->dispatches} : std::span<Dispatch>{}) {
        ids.push_back(dispatch.kernel->id);
        if (known.insert(ids.back()).second) kernels.dispatches.push_back(std::move(dispatch));
      }
      return ids;
    });
    if (others == 0) return kernels;
  }
}

} // namespace upsweep::core
