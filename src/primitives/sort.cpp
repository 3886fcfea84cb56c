// The public sorts: their descriptors and arguments, checked.

#include "primitives/sort.hpp"

#include "primitives/copy.hpp"
#include "tuning/routing.hpp"

namespace upsweep {
namespace core {
namespace {

template <class Descriptor> class SortProgram final : public Program<typename Descriptor::Args> {
public:
  explicit SortProgram(const Descriptor& descriptor) : d_(descriptor) {}

  void plan(Planner& planner, const typename Descriptor::Args& args) const override {
    KeyOrder key = check_bits(planner, d_.key, d_.order, args.bits);
    if (d_.nan_last && d_.order == Order::descending && key.is_whole() &&
        info(d_.key).kind == TypeKind::floating_point) {
      key = {d_.key, Order::ascending, key.bits, true};
    }
    SortJob job = check_streams(planner, {size_of(d_.key), d_.value.bytes, d_.output}, args);
    job.key = key;
    if constexpr (std::is_same_v<Descriptor, SortDescriptor>) {
      job.algorithm = d_.algorithm;
      if (planner.ok()) plan_sort(planner, job);
    } else {
      const SegmentList segments = check_segments(planner, args.segments, job.count);
      if (planner.ok()) plan_segmented_sort(planner, job, segments);
    }
  }

private:
  Descriptor d_;
};

template <class Descriptor>
ProgramResult<typename Descriptor::Args> make_sort_program(const Descriptor& d) {
  if (const Status valid = check_sort_descriptor(d.key, d.value, d.output, d.order); !valid)
    return valid.error();
  return {std::make_shared<const SortProgram<Descriptor>>(d)};
}

} // namespace

Status check_sort_descriptor(Type key, Payload value, SortOutput output, Order order) {
  const auto refusal = [](const char* message) {
    return Error{ErrorCode::invalid_argument, message};
  };
  if (order > Order::descending) return refusal("order: is not an Order");
  if (output > SortOutput::indices) return refusal("output: is not a SortOutput");
  if (value.bytes != 0 && output != SortOutput::keys) {
    return refusal("value: a call writes values or indices, not both; gather by the indices");
  }
  const Status valid = check_type("key", key);
  return valid ? check_payload("value", value) : valid;
}

KeyOrder check_bits(Planner& planner, Type key, Order order, const std::optional<BitRange>& bits) {
  const KeyOrder all = whole_key(key, order);
  if (!bits) return all;
  if (bits->begin > bits->end || bits->end > all.bits.end) {
    planner.refuse("bits", "[", bits->begin, ", ", bits->end, ") is not a range within the ",
                   all.bits.end, " bits of ", name(key));
  }
  return {key, order, *bits};
}

SortJob check_streams(Planner& planner, const SortLayout& layout, const SortArgs& args) {
  const std::uint32_t key_bytes = layout.key_bytes;
  const std::uint32_t value_bytes = layout.value_bytes;
  const bool has_indices = layout.output != SortOutput::keys;
  const bool writes_keys = layout.output != SortOutput::indices;
  planner.refuse_unless(value_bytes != 0, "values", args.values);
  planner.refuse_unless(value_bytes != 0, "output_values", args.output_values);
  planner.refuse_unless(has_indices, "output_indices", args.output_indices);
  planner.refuse_unless(writes_keys, "output_keys", args.output_keys);
  if (!planner.ok()) return {};

  SortJob job;
  job.count = planner.count(args.count, {{args.keys, key_bytes}, {args.values, value_bytes}});
  const std::uint32_t n = job.count.capacity;
  job.keys.in = planner.input("keys", args.keys, key_bytes, n);
  if (value_bytes != 0) job.values.in = planner.input("values", args.values, value_bytes, n);
  const auto output = [&](std::string_view name, const View& view, const View& own,
                          const Array& in) {
    return planner.output(view ? name : in.name, view ? view : own, in.bytes, n, in);
  };
  if (writes_keys) job.keys.out = output("output_keys", args.output_keys, args.keys, job.keys.in);
  if (value_bytes != 0)
    job.values.out = output("output_values", args.output_values, args.values, job.values.in);
  if (has_indices) job.values.out = planner.output("output_indices", args.output_indices, 4, n);
  return job;
}

} // namespace core

ProgramResult<SortArgs> make_program(const core::Target& /*target*/, const SortDescriptor& d) {
  if (d.algorithm >= Algorithm::one_workgroup ||
      (d.algorithm != Algorithm::automatic && !core::serves(d.algorithm, Workload::sort_keys))) {
    return Error{ErrorCode::invalid_argument,
                 "algorithm: a sort takes auto, onesweep, reduce-then-scan or four-bit"};
  }
  return core::make_sort_program(d);
}

ProgramResult<SegmentedSortArgs> make_program(const core::Target& /*target*/,
                                              const SegmentedSortDescriptor& d) {
  return core::make_sort_program(d);
}

} // namespace upsweep
