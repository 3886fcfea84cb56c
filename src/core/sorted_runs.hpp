#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "upsweep/sort.hpp"

namespace upsweep::core {

/// Keys in host memory, in sorted runs of equal length, the last perhaps shorter. A sort past the
/// device's room cuts them where each chunk of its result ends.
struct SortedRuns {
  const SortDescriptor& descriptor;
  std::optional<BitRange> bits;
  std::uint64_t count = 0;
  std::uint64_t run_length = 0;
  std::function<std::uint64_t(std::uint64_t position)> key; ///< Its bits.

  /// Each run's share of the first `length` keys of the stable merge: of equal keys, those of
  /// earlier runs come first.
  std::vector<std::uint64_t> cut(std::uint64_t length) const;
};

} // namespace upsweep::core
