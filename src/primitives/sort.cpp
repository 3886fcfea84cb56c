// The public sort: its descriptor and arguments, checked.

#include "upsweep/sort.hpp"

#include "core/routing.hpp"
#include "primitives/copy.hpp"
#include "primitives/radix_sort.hpp"

namespace upsweep {
namespace core {
namespace {

class SortProgram final : public Program<SortArgs> {
public:
  explicit SortProgram(const SortDescriptor& descriptor) : descriptor_(descriptor) {}

  void plan(Planner& planner, const SortArgs& args) const override {
    const std::uint32_t key_bytes = size_of(descriptor_.key);
    const std::uint32_t value_bytes = descriptor_.value.bytes;
    const bool has_indices = descriptor_.output != SortOutput::keys;
    const bool writes_keys = descriptor_.output != SortOutput::indices;
    const auto refuse_unless = [&](bool wanted, std::string_view name, const View& view) {
      if (view && !wanted) planner.refuse(name, "given, but the descriptor does not ask for it");
    };
    refuse_unless(value_bytes != 0, "values", args.values);
    refuse_unless(value_bytes != 0, "output_values", args.output_values);
    refuse_unless(has_indices, "output_indices", args.output_indices);
    refuse_unless(writes_keys, "output_keys", args.output_keys);
    const BitRange bits = args.bits.value_or(BitRange{0, key_bytes * 8});
    if (bits.begin > bits.end || bits.end > key_bytes * 8) {
      planner.refuse("bits", "[", bits.begin, ", ", bits.end, ") is not a range within the ",
                     key_bytes * 8, " bits of ", name(descriptor_.key));
    }
    if (!planner.ok()) return;

    SortJob job{{descriptor_.key, descriptor_.order, bits}};
    job.algorithm = descriptor_.algorithm;
    job.count = planner.count(args.count, {{args.keys, key_bytes},
                                           {args.output_keys, key_bytes},
                                           {args.values, value_bytes},
                                           {args.output_values, value_bytes},
                                           {args.output_indices, 4}});
    const std::uint32_t n = job.count.capacity;
    job.keys.in = planner.input("keys", args.keys, key_bytes, n);
    if (value_bytes != 0) job.values.in = planner.input("values", args.values, value_bytes, n);
    const auto output = [&](std::string_view name, const View& view, const View& own,
                            const Array& in) {
      return view ? planner.output(name, view, in.bytes, n, in)
                  : planner.output(in.name, own, in.bytes, n, in);
    };
    if (writes_keys) job.keys.out = output("output_keys", args.output_keys, args.keys, job.keys.in);
    if (value_bytes != 0) {
      job.values.out = output("output_values", args.output_values, args.values, job.values.in);
    }
    if (has_indices) job.values.out = planner.output("output_indices", args.output_indices, 4, n);
    if (planner.ok()) plan_sort(planner, job);
  }

private:
  SortDescriptor descriptor_;
};

} // namespace
} // namespace core

ProgramResult<SortArgs> make_program(const core::Target& /*target*/, const SortDescriptor& d) {
  const auto refusal = [](const char* message) {
    return Error{ErrorCode::invalid_argument, message};
  };
  if (!is_valid(d.key)) return refusal("key: is not a Type");
  if (d.order > Order::descending) return refusal("order: is not an Order");
  if (d.output > SortOutput::indices) return refusal("output: is not a SortOutput");
  if (const Status valid = core::check_payload("value", d.value); !valid) return valid.error();
  if (d.value.bytes != 0 && d.output != SortOutput::keys) {
    return refusal("value: a sort writes values or indices, not both; gather by the indices");
  }
  if (d.algorithm == Algorithm::one_workgroup ||
      (d.algorithm != Algorithm::automatic && !core::serves(d.algorithm, Workload::sort_keys))) {
    return refusal("algorithm: a sort takes auto, onesweep, reduce-then-scan or four-bit");
  }
  return {std::make_shared<const core::SortProgram>(d)};
}

} // namespace upsweep
