// Random permutation: shaders/value/permutation.wgsl defines it.

#include <bit>

#include "primitives/algebra.hpp"
#include "primitives/copy.hpp"
#include "primitives/gather.hpp"
#include "primitives/implementation.hpp"
#include "primitives/multisplit.hpp"
#include "sort/tile.hpp"

namespace upsweep::core {
namespace {

// These are part of the permutation's definition.
constexpr std::uint32_t mean_group = 1728;
constexpr std::uint32_t group_capacity = 2048;

void plan_permutation(Planner& planner, const Array& output, const Extent& count,
                      std::uint64_t seed) {
  if (count.capacity == 0) return;
  const Planner::Scope scope{planner, "permutation"};
  const std::uint32_t threads = planner.threads();
  const auto add_seed = [&](Launch& launch) -> Launch& {
    return launch.constant("MEAN_GROUP", mean_group)
        .param("seed_low", static_cast<std::uint32_t>(seed))
        .param("seed_high", static_cast<std::uint32_t>(seed >> 32U));
  };

  // A GPU count below the capacity draws from fewer groups, and leaves the others empty.
  const std::uint32_t group_count = ceil_div(count.capacity, mean_group);
  const KeyOrder field{Type::u32,
                       Order::ascending,
                       {0, static_cast<std::uint32_t>(std::bit_width(group_count - 1))}};
  const Array groups = planner.scratch(4, round_up(count.capacity, 4));
  const Array offsets = planner.scratch(4, group_count + 1);
  const Array masks = planner.scratch(4, group_count);
  SortJob job{field, count, {groups}, {{}, output}};
  job.generate = [&](Launch& launch) {
    add_seed(launch)
        .write("drawn", groups, 4)
        .write("masks", masks)
        .shader.include("tile/group_draws.wgsl");
  };
  plan_sort(planner, job);
  plan_bucket_offsets(planner, field, groups, output, count, offsets);
  Launch shuffle{"kernels/shuffle_groups", threads};
  planner.dispatch(
      "shuffle groups",
      add_seed(shuffle)
          .with(word_sum().shader)
          .constant("STAGING_WORDS",
                    bins_staging_words(planner.target(), threads, group_capacity, group_capacity))
          .constant("ITEMS", group_capacity / threads)
          .constant("BINS_PER_THREAD", group_capacity / threads)
          .constant("ROWS", group_capacity / threads / 4)
          .read("offsets", offsets)
          .read("masks", masks)
          .write("indices", output),
      {count, mean_group});
}

} // namespace

Result<Implementation> implement(const PermutationDescriptor& /*d*/) {
  return planned_by<PermutationArgs>(
      [](Planner& planner, const PermutationArgs& args, const CheckedCall& call) {
        plan_permutation(planner, call[args.output], call.count(), args.seed);
      });
}

Result<Implementation> implement(const ShuffleDescriptor& d) {
  if (const Status valid = check_element(d.element); !valid) return valid.error();
  return planned_by<ShuffleArgs>(
      [](Planner& planner, const ShuffleArgs& args, const CheckedCall& call) {
        const Planner::Scope scope{planner, "shuffle"};
        const Extent& count = call.count();
        const Array output = call[args.output];
        const Array indices = planner.scratch(4, count.capacity);
        plan_permutation(planner, indices, count, args.seed);
        plan_gather(planner, copy_if_in_place(planner, call[args.input], output, count), indices,
                    output, count);
      });
}

} // namespace upsweep::core
