#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "upsweep/host/scan.hpp"
#include "upsweep/segmented.hpp"
#include "upsweep/top_k.hpp"

namespace upsweep::host {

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

struct TopKArrays {
  Input keys;
  std::uint32_t k = 0;
  std::uint32_t row_length = 0; ///< Zero for one array. The last row may be shorter.
  Output output_keys;           ///< Optional: k for each row.
  Output output_indices;        ///< Optional.

  /// The elements of each output, for `count` keys and a `k` that is not refused.
  std::size_t results(std::size_t count) const {
    if (row_length == 0) return std::min<std::size_t>(k, count);
    return count / row_length * std::min(k, row_length) +
           std::min<std::size_t>(k, count % row_length);
  }
};

Status segmented_scan(const Device& device, const SegmentedScanDescriptor& descriptor,
                      const SegmentedArrays& arrays);
Status segmented_reduce(const Device& device, const SegmentedReduceDescriptor& descriptor,
                        const SegmentedArrays& arrays);
Status segmented_sort(const Device& device, const SegmentedSortDescriptor& descriptor,
                      const SegmentedSortArrays& arrays);
Status top_k(const Device& device, const TopKDescriptor& descriptor, const TopKArrays& arrays);

struct TopKOptions {
  bool largest = true;
  std::uint32_t row_length = 0;
};

template <class Key> struct Best {
  std::vector<Key> keys;
  std::vector<std::uint32_t> indices;
};

/// The typed calls of a Device on many arrays at once. Results' types are chosen as for reduce().
template <class Self> class SegmentedCalls {
public:
  template <class Named = void, Array R, class T = FoldResult<Named, R>>
  Result<std::vector<T>> segmented_scan(const R& input, const Cuts& cuts,
                                        const SegmentedScanDescriptor& descriptor = {},
                                        const SnippetArgs& wgsl = {}) const {
    return fold<T>(host::segmented_scan, input, std::size(input), cuts, descriptor, wgsl);
  }

  template <class Named = void, Array R, class T = FoldResult<Named, R>>
  Result<std::vector<T>> segmented_reduce(const R& input, const Cuts& cuts,
                                          const SegmentedReduceDescriptor& descriptor = {},
                                          const SnippetArgs& wgsl = {}) const {
    const std::size_t count = cuts.segments(std::size(input));
    return fold<T>(host::segmented_reduce, input, count, cuts, descriptor, wgsl);
  }

  template <Array K>
  Result<std::vector<Element<K>>> segmented_sort(const K& keys, const Cuts& cuts,
                                                 Order order = Order::ascending) const {
    std::vector<Element<K>> sorted(std::size(keys));
    const Status ok = host::segmented_sort(self(), {.key = type_of<Element<K>>, .order = order},
                                           {.keys = keys, .segments = cuts, .output_keys = sorted});
    if (!ok) return ok.error();
    return sorted;
  }

  template <Array K>
  Result<Best<Element<K>>> top_k(const K& keys, std::uint32_t k,
                                 const TopKOptions& options = {}) const {
    TopKArrays arrays{.keys = keys, .k = k, .row_length = options.row_length};
    Best<Element<K>> best;
    best.keys.resize(arrays.results(std::size(keys)));
    best.indices.resize(best.keys.size());
    arrays.output_keys = best.keys;
    arrays.output_indices = best.indices;
    const Status ok = host::top_k(self(), {type_of<Element<K>>, options.largest}, arrays);
    if (!ok) return ok.error();
    return best;
  }

private:
  friend Self;
  SegmentedCalls() = default;

  const Self& self() const { return static_cast<const Self&>(*this); }

  template <class T, class Call, Array R, class Descriptor>
  Result<std::vector<T>> fold(Call call, const R& input, std::size_t results, const Cuts& cuts,
                              const Descriptor& descriptor, const SnippetArgs& wgsl) const {
    const auto typed = detail::with_types<T, Element<R>>(descriptor);
    if (!typed) return typed.error();
    std::vector<T> output(results);
    const Status ok = call(self(), *typed, {input, output, cuts, wgsl});
    if (!ok) return ok.error();
    return output;
  }
};

} // namespace upsweep::host
