#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "support/device.hpp"

namespace upsweep::test {

struct SortCase {
  SortDescriptor descriptor;
  std::vector<std::uint64_t> keys; ///< Each in the low bits.
  bool in_place = false;
  std::optional<BitRange> bits;
  std::uint32_t shift = 0;                ///< Elements by which every view is offset.
  std::optional<std::uint32_t> gpu_count; ///< Sorts only so many of the keys.
};

/// The indices of a stable sort of the first `count` keys, by the standard library.
std::vector<std::uint32_t> expected_order(const SortCase& test, std::size_t count);

/// Sorts on the GPU, and checks every output, every input and the guards around them.
void check_sort(const Context& context, const SortCase& test);

} // namespace upsweep::test
