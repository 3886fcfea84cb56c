#pragma once

#include <cstdint>
#include <vector>

#include "upsweep/histogram.hpp"
#include "upsweep/host/array.hpp"
#include "upsweep/multisplit.hpp"

namespace upsweep::host {

/// `bins.count`, or what the edges imply. Refuses none, and more than max_bins.
Result<std::uint32_t> bin_count(const Bins& bins);

struct HistogramArrays {
  Input input;
  Output output; ///< A u32 for each bin.
  Bins bins;
  SnippetArgs wgsl; ///< Buffers on the same device.
};

/// Streams the input through the device in chunks. It may have up to 2^32 - 1 samples.
Status histogram(const Device& device, const HistogramDescriptor& descriptor,
                 const HistogramArrays& arrays);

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

Status multisplit(const Device& device, const MultisplitDescriptor& descriptor,
                  const MultisplitArrays& arrays);

template <class Key> struct Buckets {
  std::vector<Key> keys;
  std::vector<std::uint32_t> indices; ///< Where each key came from.
  std::vector<std::uint32_t> offsets; ///< Bucket b runs from offsets[b] to offsets[b + 1].
};

/// The typed histogram and multisplit of a Device. The element's type replaces the descriptor's;
/// a struct needs a bin function that names its `input`.
template <class Self> class BinCalls {
public:
  template <Array R>
  Result<std::vector<std::uint32_t>> histogram(const R& samples, const Bins& bins,
                                               HistogramDescriptor descriptor = {},
                                               const SnippetArgs& wgsl = {}) const {
    const auto count = bin_count(bins);
    if (!count) return count.error();
    if constexpr (std::is_arithmetic_v<Element<R>>) descriptor.type = type_of<Element<R>>;
    std::vector<std::uint32_t> counts(*count);
    const Status ok = host::histogram(self(), descriptor, {samples, counts, bins, wgsl});
    if (!ok) return ok.error();
    return counts;
  }

  template <Array R>
  Result<Buckets<Element<R>>> multisplit(const R& keys, const Bins& bins,
                                         MultisplitDescriptor descriptor = {},
                                         const SnippetArgs& wgsl = {}) const {
    const auto count = bin_count(bins);
    if (!count) return count.error();
    if constexpr (std::is_arithmetic_v<Element<R>>) descriptor.key = type_of<Element<R>>;
    descriptor.output = SortOutput::keys_and_indices;
    Buckets<Element<R>> out;
    out.keys.resize(std::size(keys));
    out.indices.resize(std::size(keys));
    out.offsets.resize(*count + 1);
    const Status ok = host::multisplit(
        self(), descriptor, {keys, {}, bins, out.keys, {}, out.indices, out.offsets, wgsl});
    if (!ok) return ok.error();
    return out;
  }

private:
  friend Self;
  BinCalls() = default;

  const Self& self() const { return static_cast<const Self&>(*this); }
};

} // namespace upsweep::host
