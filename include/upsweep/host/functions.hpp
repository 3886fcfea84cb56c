#pragma once

// For each primitive, a function that works on the caller's memory. Each names the fields of its
// struct for Device::run(). WGSL types have WGSL's storage layout, and `wgsl` holds buffers on the
// same device.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "upsweep/host/call.hpp"
#include "upsweep/primitives.hpp"

namespace upsweep::host {

/// Lets these functions come before the Device whose typed calls use them.
template <class T>
concept OpenDevice = std::derived_from<T, Device>;

namespace detail {

inline Status status(const Result<std::size_t>& count) { return count ? Status{} : count.error(); }

/// The arrays of any kind of sort, and of a multisplit.
Arrays reordering(const auto& a) {
  return {{{"keys", a.keys}, {"values", a.values}},
          {{"output_keys", a.output_keys},
           {"output_values", a.output_values},
           {"output_indices", a.output_indices}}};
}

} // namespace detail

/// The arrays that the descriptor asks for have one element for each key, and the others are empty.
struct SortArrays {
  Input keys;
  Input values;
  Output output_keys;
  Output output_values;
  Output output_indices;        ///< u32s.
  std::optional<BitRange> bits; ///< By default the whole key.
  SnippetArgs wgsl;
};

/// Host arrays that do not fit the device are sorted in runs and joined, still stably, which takes
/// host memory for one more copy of them.
Status sort(const OpenDevice auto& device, const SortDescriptor& d, const SortArrays& a) {
  return detail::status(device.run(d, detail::reordering(a), {.bits = a.bits, .wgsl = a.wgsl}));
}

/// The keys, values and their outputs are as in SortArrays.
struct MergeSortArrays {
  Input keys;
  Input values;
  Output output_keys;
  Output output_values;
  Output output_indices;
  SnippetArgs wgsl;
};

Status merge_sort(const OpenDevice auto& device, const MergeSortDescriptor& d,
                  const MergeSortArrays& a) {
  return detail::status(device.run(d, detail::reordering(a), {.wgsl = a.wgsl}));
}

/// The outputs that the descriptor asks for have one element for each key of both lists.
struct MergeArrays {
  Input keys;
  Input values;
  Input other_keys;
  Input other_values;
  Output output_keys;
  Output output_values;
  Output output_indices;
  std::optional<BitRange> bits;
  SnippetArgs wgsl;
};

Status merge(const OpenDevice auto& device, const MergeDescriptor& d, const MergeArrays& a) {
  Arrays arrays = detail::reordering(a);
  arrays.inputs.push_back({"other_keys", a.other_keys});
  arrays.inputs.push_back({"other_values", a.other_values});
  return detail::status(device.run(d, arrays, {.bits = a.bits, .wgsl = a.wgsl}));
}

struct SearchArrays {
  Input keys;
  Input queries;
  Output output; ///< A u32 for each query.
  std::optional<BitRange> bits;
  SnippetArgs wgsl;
};

Status search(const OpenDevice auto& device, const SearchDescriptor& d, const SearchArrays& a) {
  const Arrays arrays{{{"keys", a.keys}, {"queries", a.queries}}, {{"output", a.output}}};
  return detail::status(device.run(d, arrays, {.bits = a.bits, .wgsl = a.wgsl}));
}

struct TransformArrays {
  std::vector<Input> inputs; ///< One for each of the descriptor's, in order.
  Output output;             ///< Without inputs, its size gives the count.
  SnippetArgs wgsl;
  std::uint32_t first_index = 0;
};

/// Streams up to 2^32 - 1 elements through the device.
Status transform(const OpenDevice auto& device, const TransformDescriptor& d,
                 const TransformArrays& a) {
  std::vector<std::string> names(a.inputs.size());
  Arrays arrays{.outputs = {{"output", a.output}}};
  for (std::size_t k = 0; k < names.size(); ++k) {
    names[k] = "inputs[" + std::to_string(k) + "]";
    arrays.inputs.push_back({names[k], a.inputs[k]});
  }
  return detail::status(device.run(d, arrays, {.wgsl = a.wgsl, .first_index = a.first_index}));
}

struct ScanArrays {
  Input input;
  Output output;  ///< A result for each input, and any appended total. May be `input` itself.
  Scalar initial; ///< Optional: combined in before the first element.
  Output total;   ///< Optional: one result.
  SnippetArgs wgsl;
};

/// Streams the input through the device in chunks, so it may have any length. Transforms, argmin
/// and argmax see indices into the whole array, which limits them to 2^32 - 1 elements.
Status scan(const OpenDevice auto& device, const ScanDescriptor& d, const ScanArrays& a) {
  const Arrays arrays{{{"input", a.input}}, {{"output", a.output}, {"total", a.total}}};
  return detail::status(device.run(d, arrays, {.initial = a.initial, .wgsl = a.wgsl}));
}

struct ReduceArrays {
  Input input;
  Output output; ///< One result.
  Scalar initial;
  SnippetArgs wgsl;
};

/// Streams as scan() does.
Status reduce(const OpenDevice auto& device, const ReduceDescriptor& d, const ReduceArrays& a) {
  const Arrays arrays{{{"input", a.input}}, {{"output", a.output}}};
  return detail::status(device.run(d, arrays, {.initial = a.initial, .wgsl = a.wgsl}));
}

struct ScanByKeyArrays {
  Input keys;
  Input values;
  Output output; ///< A result for each value. May be `values` itself.
  SnippetArgs wgsl;
};

Status scan_by_key(const OpenDevice auto& device, const ScanByKeyDescriptor& d,
                   const ScanByKeyArrays& a) {
  const Arrays arrays{{{"keys", a.keys}, {"values", a.values}}, {{"output", a.output}}};
  return detail::status(device.run(d, arrays, {.wgsl = a.wgsl}));
}

struct HistogramArrays {
  Input input;
  Output output; ///< A u32 for each bin, or its weights' total.
  Bins bins;
  SnippetArgs wgsl;
  Input weights;           ///< One for each sample, if the descriptor has a `weight`.
  bool accumulate = false; ///< Adds to `output` instead of replacing it.
};

/// Streams up to 2^32 - 1 samples through the device.
Status histogram(const OpenDevice auto& device, const HistogramDescriptor& d,
                 const HistogramArrays& a) {
  const Arrays arrays{{{"input", a.input}, {"weights", a.weights}}, {{"output", a.output}}};
  return detail::status(
      device.run(d, arrays, {.bins = a.bins, .accumulate = a.accumulate, .wgsl = a.wgsl}));
}

/// The keys, values and their outputs are as in SortArrays.
struct MultisplitArrays {
  Input keys;
  Input values;
  Bins bins;
  Output output_keys;
  Output output_values;
  Output output_indices;
  Output output_offsets; ///< Optional: a u32 for each bin, and one more.
  SnippetArgs wgsl;
};

Status multisplit(const OpenDevice auto& device, const MultisplitDescriptor& d,
                  const MultisplitArrays& a) {
  Arrays arrays = detail::reordering(a);
  arrays.outputs.push_back({"output_offsets", a.output_offsets});
  return detail::status(device.run(d, arrays, {.bins = a.bins, .wgsl = a.wgsl}));
}

/// Segments by offsets, or rows of one length. Offsets in host memory are checked: they must start
/// at 0, never fall, and end at the number of elements.
struct Cuts {
  Input offsets;                ///< One u32 more than there are segments.
  std::uint32_t row_length = 0; ///< The last row may be shorter.

  /// How many segments `count` elements make.
  std::size_t segments(std::size_t count) const {
    if (row_length != 0) return (count + row_length - 1) / row_length;
    return std::max<std::size_t>(offsets.size() / sizeof(std::uint32_t), 1) - 1;
  }
};

struct SegmentedArrays {
  Input input;
  Output output; ///< A result for each element of a scan, or for each segment of a reduction.
  Cuts segments;
  SnippetArgs wgsl;
};

namespace detail {

Status fold_segments(const auto& device, const auto& d, const SegmentedArrays& a) {
  const auto& [offsets, row_length] = a.segments;
  const Arrays arrays{{{"input", a.input}, {"segments.offsets", offsets}}, {{"output", a.output}}};
  return status(device.run(d, arrays, {.segments = {.row_length = row_length}, .wgsl = a.wgsl}));
}

} // namespace detail

Status segmented_scan(const OpenDevice auto& device, const SegmentedScanDescriptor& d,
                      const SegmentedArrays& a) {
  return detail::fold_segments(device, d, a);
}

Status segmented_reduce(const OpenDevice auto& device, const SegmentedReduceDescriptor& d,
                        const SegmentedArrays& a) {
  return detail::fold_segments(device, d, a);
}

/// The keys, values and their outputs are as in SortArrays.
struct SegmentedSortArrays {
  Input keys;
  Input values;
  Cuts segments;
  Output output_keys;
  Output output_values;
  Output output_indices;
  std::optional<BitRange> bits;
};

Status segmented_sort(const OpenDevice auto& device, const SegmentedSortDescriptor& d,
                      const SegmentedSortArrays& a) {
  Arrays arrays = detail::reordering(a);
  arrays.inputs.push_back({"segments.offsets", a.segments.offsets});
  const Segments rows{.row_length = a.segments.row_length};
  return detail::status(device.run(d, arrays, {.segments = rows, .bits = a.bits}));
}

struct SegmentedSearchArrays {
  Input keys;
  Cuts segments;
  Input queries;
  Input query_segments;                  ///< A u32 for each query.
  std::uint32_t queries_per_segment = 0; ///< Instead of those: so many for each segment in turn.
  Output output;
  std::optional<BitRange> bits;
  SnippetArgs wgsl;
};

Status segmented_search(const OpenDevice auto& device, const SegmentedSearchDescriptor& d,
                        const SegmentedSearchArrays& a) {
  const Arrays arrays{{{"keys", a.keys},
                       {"segments.offsets", a.segments.offsets},
                       {"queries", a.queries},
                       {"query_segments", a.query_segments}},
                      {{"output", a.output}}};
  return detail::status(device.run(d, arrays,
                                   {.segments = {.row_length = a.segments.row_length},
                                    .queries_per_segment = a.queries_per_segment,
                                    .bits = a.bits,
                                    .wgsl = a.wgsl}));
}

namespace detail {

/// The arrays of a top-k and of an n-th element.
Arrays selection(const auto& a) {
  return {{{"keys", a.keys}},
          {{"output_keys", a.output_keys}, {"output_indices", a.output_indices}}};
}

} // namespace detail

struct TopKArrays {
  Input keys;
  std::uint32_t k = 0;
  std::uint32_t row_length = 0; ///< Zero for one array. The last row may be shorter.
  Output output_keys;           ///< Optional: k for each row.
  Output output_indices;        ///< Optional.
  SnippetArgs wgsl;

  /// The elements of each output, for `count` keys and a `k` that is not refused.
  std::size_t results(std::size_t count) const {
    if (row_length == 0) return std::min<std::size_t>(k, count);
    return count / row_length * std::min(k, row_length) +
           std::min<std::size_t>(k, count % row_length);
  }
};

Status top_k(const OpenDevice auto& device, const TopKDescriptor& d, const TopKArrays& a) {
  return detail::status(
      device.run(d, detail::selection(a), {.k = a.k, .row_length = a.row_length, .wgsl = a.wgsl}));
}

struct NthElementArrays {
  Input keys;
  std::uint32_t n = 0;
  std::uint32_t row_length = 0; ///< Zero for one array. The last row may be shorter.
  Output output_keys;           ///< Optional: one for each row.
  Output output_indices;        ///< Optional.
  SnippetArgs wgsl;
};

Status nth_element(const OpenDevice auto& device, const NthElementDescriptor& d,
                   const NthElementArrays& a) {
  return detail::status(
      device.run(d, detail::selection(a), {.n = a.n, .row_length = a.row_length, .wgsl = a.wgsl}));
}

/// Indices in host memory are checked: one past the end of the array that it names is refused.
struct IndexedArrays {
  Input input;
  Input indices; ///< u32s.
  Output output;

  Arrays named() const { return {{{"input", input}, {"indices", indices}}, {{"output", output}}}; }
};

/// output[i] = input[indices[i]].
Status gather(const OpenDevice auto& device, const GatherDescriptor& d, const IndexedArrays& a) {
  return detail::status(device.run(d, a.named()));
}

/// output[indices[i]] = input[i]. The other elements of `output` stay as they are.
Status scatter(const OpenDevice auto& device, const ScatterDescriptor& d, const IndexedArrays& a) {
  return detail::status(device.run(d, a.named()));
}

/// The indices are checked as those of IndexedArrays are.
struct ScatterReduceArrays {
  Input input;
  Input indices; ///< u32s.
  Output output;
  bool clear = false; ///< First sets all of `output` to the identity.
  SnippetArgs wgsl;
};

/// Combines input[i] into output[indices[i]].
Status scatter_reduce(const OpenDevice auto& device, const ScatterReduceDescriptor& d,
                      const ScatterReduceArrays& a) {
  const Arrays arrays = IndexedArrays{a.input, a.indices, a.output}.named();
  return detail::status(device.run(d, arrays, {.clear = a.clear, .wgsl = a.wgsl}));
}

/// Fills `output` with a permutation of as many u32s as it holds.
Status permutation(const OpenDevice auto& device, const Output& output, std::uint64_t seed) {
  const Arrays arrays{.outputs = {{"output", output}}};
  return detail::status(device.run(PermutationDescriptor{}, arrays, {.seed = seed}));
}

struct ShuffleArrays {
  Input input;
  Output output;
  std::uint64_t seed = 0;
};

Status shuffle(const OpenDevice auto& device, const ShuffleDescriptor& d, const ShuffleArrays& a) {
  const Arrays arrays{{{"input", a.input}}, {{"output", a.output}}};
  return detail::status(device.run(d, arrays, {.seed = a.seed}));
}

// The data decide how many elements the rest give, and they return that number. Each output is
// optional. It gets as many as fit, and only those are transferred; the number counts them all.

struct ExpandArrays {
  Input counts;
  Input offsets; ///< Instead of those, if the descriptor says `from_offsets`.
  Input values;
  Output output_sources;
  Output output_ranks;
  Output output_values;
  SnippetArgs wgsl;
};

Result<std::size_t> expand(const OpenDevice auto& device, const ExpandDescriptor& d,
                           const ExpandArrays& a) {
  const Arrays arrays{{{"counts", a.counts}, {"offsets", a.offsets}, {"values", a.values}},
                      {{"output_sources", a.output_sources},
                       {"output_ranks", a.output_ranks},
                       {"output_values", a.output_values}}};
  return device.run(d, arrays, {.wgsl = a.wgsl});
}

struct SelectArrays {
  Input input; ///< Optional with flags, if `output` is left out.
  Input flags;
  Input payload;
  Output output;
  Output output_payload;
  Output output_indices;
  SnippetArgs wgsl;
};

/// A partition fills its outputs, and returns where the rejected elements start.
Result<std::size_t> select(const OpenDevice auto& device, const SelectDescriptor& d,
                           const SelectArrays& a) {
  const Arrays arrays{{{"input", a.input}, {"flags", a.flags}, {"payload", a.payload}},
                      {{"output", a.output},
                       {"output_payload", a.output_payload},
                       {"output_indices", a.output_indices}}};
  return device.run(d, arrays, {.wgsl = a.wgsl});
}

struct UniqueArrays {
  Input keys;
  Output output_keys;
  Output output_indices;
  Output output_offsets;
};

Result<std::size_t> unique(const OpenDevice auto& device, const UniqueDescriptor& d,
                           const UniqueArrays& a) {
  return device.run(d, {{{"keys", a.keys}},
                        {{"output_keys", a.output_keys},
                         {"output_indices", a.output_indices},
                         {"output_offsets", a.output_offsets}}});
}

struct RunLengthArrays {
  Input keys;
  Output output_keys;
  Output output_lengths;
};

Result<std::size_t> run_length(const OpenDevice auto& device, const RunLengthDescriptor& d,
                               const RunLengthArrays& a) {
  return device.run(d, {{{"keys", a.keys}},
                        {{"output_keys", a.output_keys}, {"output_lengths", a.output_lengths}}});
}

struct ReduceByKeyArrays {
  Input keys;
  Input values;
  Output output_keys;
  Output output_values;
  SnippetArgs wgsl;
};

Result<std::size_t> reduce_by_key(const OpenDevice auto& device, const ReduceByKeyDescriptor& d,
                                  const ReduceByKeyArrays& a) {
  const Arrays arrays{{{"keys", a.keys}, {"values", a.values}},
                      {{"output_keys", a.output_keys}, {"output_values", a.output_values}}};
  return device.run(d, arrays, {.wgsl = a.wgsl});
}

} // namespace upsweep::host
