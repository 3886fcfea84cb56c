#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "upsweep/gather.hpp"
#include "upsweep/host/array.hpp"
#include "upsweep/shuffle.hpp"

namespace upsweep::host {

/// Indices in host memory are checked: one past the end of the array that it names is refused.
struct IndexedArrays {
  Input input;
  Input indices; ///< u32s.
  Output output;
};

/// output[i] = input[indices[i]].
Status gather(const Device& device, const GatherDescriptor& descriptor,
              const IndexedArrays& arrays);
/// output[indices[i]] = input[i]. The other elements of `output` stay as they are.
Status scatter(const Device& device, const ScatterDescriptor& descriptor,
               const IndexedArrays& arrays);

/// Fills `output` with a permutation of as many u32s as it holds.
Status permutation(const Device& device, const Output& output, std::uint64_t seed);

struct ShuffleArrays {
  Input input;
  Output output;
  std::uint64_t seed = 0;
};

Status shuffle(const Device& device, const ShuffleDescriptor& descriptor,
               const ShuffleArrays& arrays);

/// The typed calls of a Device that only move elements: of 1, 2 or any multiple of 4 bytes.
template <class Self> class GatherCalls {
  using Indices = std::span<const std::uint32_t>;
  template <class R> static constexpr std::uint32_t bytes = sizeof(Element<R>);

public:
  template <Array R> Result<std::vector<Element<R>>> gather(const R& input, Indices indices) const {
    std::vector<Element<R>> output(indices.size());
    const Status ok = host::gather(self(), {bytes<R>}, {input, indices, output});
    if (!ok) return ok.error();
    return output;
  }

  template <Array R>
  Status scatter(const R& input, Indices indices, std::span<Element<R>> output) const {
    return host::scatter(self(), {bytes<R>}, {input, indices, output});
  }

  Result<std::vector<std::uint32_t>> permutation(std::size_t count, std::uint64_t seed) const {
    if (count > max_count) {
      return Error{ErrorCode::limit_exceeded, "count: is more than a call takes, 2^30 - 1"};
    }
    std::vector<std::uint32_t> output(count);
    const Status ok = host::permutation(self(), output, seed);
    if (!ok) return ok.error();
    return output;
  }

  template <Array R>
  Result<std::vector<Element<R>>> shuffle(const R& input, std::uint64_t seed) const {
    std::vector<Element<R>> output(std::size(input));
    const Status ok = host::shuffle(self(), {bytes<R>}, {input, output, seed});
    if (!ok) return ok.error();
    return output;
  }

private:
  friend Self;
  GatherCalls() = default;

  const Self& self() const { return static_cast<const Self&>(*this); }
};

} // namespace upsweep::host
