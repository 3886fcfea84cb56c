// The functions that take a struct of arrays. Each names its fields for Device::run().

#include "core/lengths.hpp"
#include "upsweep/host/device.hpp"

namespace upsweep::host {
namespace {

Status status_of(const Result<std::size_t>& result) { return result ? Status{} : result.error(); }

/// The arrays of any kind of sort, and of a multisplit.
template <class Reordered> Arrays reordering(const Reordered& a) {
  return {{{"keys", a.keys}, {"values", a.values}},
          {{"output_keys", a.output_keys},
           {"output_values", a.output_values},
           {"output_indices", a.output_indices}}};
}

template <class Descriptor>
Status fold_segments(const Device& device, const Descriptor& d, const SegmentedArrays& a) {
  return status_of(device.run(
      d, {{{"input", a.input}, {"segments.offsets", a.segments.offsets}}, {{"output", a.output}}},
      {.segments = {.row_length = a.segments.row_length}, .wgsl = a.wgsl}));
}

Arrays indexed(const IndexedArrays& a) {
  return {{{"input", a.input}, {"indices", a.indices}}, {{"output", a.output}}};
}

} // namespace

Status sort(const Device& device, const SortDescriptor& d, const SortArrays& a) {
  return status_of(device.run(d, reordering(a), {.bits = a.bits}));
}

Status scan(const Device& device, const ScanDescriptor& d, const ScanArrays& a) {
  return status_of(device.run(d, {{{"input", a.input}}, {{"output", a.output}, {"total", a.total}}},
                              {.initial = a.initial, .wgsl = a.wgsl}));
}

Status reduce(const Device& device, const ReduceDescriptor& d, const ReduceArrays& a) {
  return status_of(device.run(d, {{{"input", a.input}}, {{"output", a.output}}},
                              {.initial = a.initial, .wgsl = a.wgsl}));
}

Result<std::uint32_t> bin_count(const Bins& bins) {
  const table::Table bins_alone{.bins = 0};
  const auto lengths = core::lengths_of(bins_alone, &bins, 0, {});
  if (!lengths) return lengths.error();
  return static_cast<std::uint32_t>(lengths->bins);
}

Status histogram(const Device& device, const HistogramDescriptor& d, const HistogramArrays& a) {
  return status_of(device.run(d, {{{"input", a.input}}, {{"output", a.output}}},
                              {.bins = a.bins, .wgsl = a.wgsl}));
}

Status multisplit(const Device& device, const MultisplitDescriptor& d, const MultisplitArrays& a) {
  Arrays arrays = reordering(a);
  arrays.outputs.push_back({"output_offsets", a.output_offsets});
  return status_of(device.run(d, arrays, {.bins = a.bins, .wgsl = a.wgsl}));
}

Status segmented_scan(const Device& device, const SegmentedScanDescriptor& d,
                      const SegmentedArrays& a) {
  return fold_segments(device, d, a);
}

Status segmented_reduce(const Device& device, const SegmentedReduceDescriptor& d,
                        const SegmentedArrays& a) {
  return fold_segments(device, d, a);
}

Status segmented_sort(const Device& device, const SegmentedSortDescriptor& d,
                      const SegmentedSortArrays& a) {
  Arrays arrays = reordering(a);
  arrays.inputs.push_back({"segments.offsets", a.segments.offsets});
  SegmentedSortArgs args;
  args.segments.row_length = a.segments.row_length;
  args.bits = a.bits;
  return status_of(device.run(d, arrays, args));
}

Status top_k(const Device& device, const TopKDescriptor& d, const TopKArrays& a) {
  return status_of(device.run(
      d,
      {{{"keys", a.keys}}, {{"output_keys", a.output_keys}, {"output_indices", a.output_indices}}},
      {.k = a.k, .row_length = a.row_length}));
}

Status gather(const Device& device, const GatherDescriptor& d, const IndexedArrays& a) {
  return status_of(device.run(d, indexed(a)));
}

Status scatter(const Device& device, const ScatterDescriptor& d, const IndexedArrays& a) {
  return status_of(device.run(d, indexed(a)));
}

Status permutation(const Device& device, const Output& output, std::uint64_t seed) {
  return status_of(device.run(PermutationDescriptor{}, {{}, {{"output", output}}}, {.seed = seed}));
}

Status shuffle(const Device& device, const ShuffleDescriptor& d, const ShuffleArrays& a) {
  return status_of(device.run(d, {{{"input", a.input}}, {{"output", a.output}}}, {.seed = a.seed}));
}

Result<std::size_t> select(const Device& device, const SelectDescriptor& d, const SelectArrays& a) {
  return device.run(d,
                    {{{"input", a.input}, {"flags", a.flags}, {"payload", a.payload}},
                     {{"output", a.output},
                      {"output_payload", a.output_payload},
                      {"output_indices", a.output_indices}}},
                    {.wgsl = a.wgsl});
}

Result<std::size_t> unique(const Device& device, const UniqueDescriptor& d, const UniqueArrays& a) {
  return device.run(d, {{{"keys", a.keys}},
                        {{"output_keys", a.output_keys},
                         {"output_offsets", a.output_offsets},
                         {"output_indices", a.output_indices}}});
}

Result<std::size_t> run_length(const Device& device, const RunLengthDescriptor& d,
                               const RunLengthArrays& a) {
  return device.run(d, {{{"keys", a.keys}},
                        {{"output_keys", a.output_keys}, {"output_lengths", a.output_lengths}}});
}

Result<std::size_t> reduce_by_key(const Device& device, const ReduceByKeyDescriptor& d,
                                  const ReduceByKeyArrays& a) {
  return device.run(d,
                    {{{"keys", a.keys}, {"values", a.values}},
                     {{"output_keys", a.output_keys}, {"output_values", a.output_values}}},
                    {.wgsl = a.wgsl});
}

} // namespace upsweep::host
