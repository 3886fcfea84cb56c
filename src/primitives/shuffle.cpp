// Random permutation: shaders/value/permutation.wgsl defines it.

#include "upsweep/shuffle.hpp"

#include <bit>

#include "primitives/algebra.hpp"
#include "primitives/copy.hpp"
#include "primitives/gather.hpp"
#include "primitives/multisplit.hpp"
#include "primitives/radix_sort.hpp"

namespace upsweep {
namespace core {
namespace {

constexpr std::uint32_t mean_group = 1024;
constexpr std::uint32_t draw_rows = 4;

void plan_permutation(Planner& planner, const Array& output, const Extent& count,
                      std::uint64_t seed) {
  if (count.capacity == 0) return;
  const Planner::Scope scope{planner, "permutation"};
  const std::uint32_t threads = planner.threads();
  const auto launch = [&](std::string kernel) {
    return Launch{std::move(kernel), threads}
        .param("seed_low", static_cast<std::uint32_t>(seed))
        .param("seed_high", static_cast<std::uint32_t>(seed >> 32U));
  };

  // A GPU count below the capacity draws from fewer groups, and leaves the others empty.
  const auto bits = static_cast<std::uint32_t>(std::bit_width((count.capacity - 1) / mean_group));
  const KeyOrder field{Type::u32, Order::ascending, {0, bits}};
  const Array groups = planner.scratch(4, round_up(count.capacity, 4));
  const Array offsets = planner.scratch(4, (1U << bits) + 1);
  planner.dispatch("draw groups",
                   launch("draw_groups").constant("ROWS", draw_rows).write("output", groups, 4),
                   {count, threads * draw_rows * 4});
  plan_sort(planner, {field, count, {groups}, {{}, output}});
  plan_bucket_offsets(planner, field, groups, output, count, offsets);
  planner.dispatch("shuffle groups",
                   launch("shuffle_groups")
                       .with(word_sum().shader)
                       .constant("ROWS", 2 * mean_group / 4 / threads)
                       .constant("BINS_A_THREAD", mean_group / threads)
                       .read("offsets", offsets)
                       .write("indices", output),
                   {count, mean_group / 2, 0, 1U << bits});
}

class PermutationProgram final : public Program<PermutationArgs> {
public:
  void plan(Planner& planner, const PermutationArgs& args) const override {
    const Extent count = planner.count(args.count, {{args.output, 4}});
    const Array output = planner.output("output", args.output, 4, count.capacity);
    if (planner.ok()) plan_permutation(planner, output, count, args.seed);
  }
};

class ShuffleProgram final : public Program<ShuffleArgs> {
public:
  explicit ShuffleProgram(std::uint32_t bytes) : bytes_(bytes) {}

  void plan(Planner& planner, const ShuffleArgs& args) const override {
    const Extent count = planner.count(args.count, {{args.input, bytes_}, {args.output, bytes_}});
    const Array input = planner.input("input", args.input, bytes_, count.capacity);
    const Array output = planner.output("output", args.output, bytes_, count.capacity, input);
    if (!planner.ok()) return;

    const Planner::Scope scope{planner, "shuffle"};
    const Array indices = planner.scratch(4, count.capacity);
    plan_permutation(planner, indices, count, args.seed);
    plan_gather(planner, apart(planner, input, output, count), indices, output, count);
  }

private:
  std::uint32_t bytes_;
};

} // namespace
} // namespace core

ProgramResult<PermutationArgs> make_program(const core::Target& /*target*/,
                                            const PermutationDescriptor& /*descriptor*/) {
  return {std::make_shared<const core::PermutationProgram>()};
}

ProgramResult<ShuffleArgs> make_program(const core::Target& /*target*/,
                                        const ShuffleDescriptor& d) {
  if (const Status valid = core::check_element(d.element); !valid) return valid.error();
  return {std::make_shared<const core::ShuffleProgram>(d.element.bytes)};
}

} // namespace upsweep
