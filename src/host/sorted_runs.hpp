#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "upsweep/host/array.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::host {

/// Keys in sorted runs of equal length, the last perhaps shorter.
class SortedRuns {
public:
  /// The runs were sorted with this key type, order and valid bit range.
  SortedRuns(Bytes keys, std::size_t run_length, const SortDescriptor& descriptor,
             std::optional<BitRange> bits);

  /// For each run, the position in `keys` where its share ends of the first `count` keys of the
  /// stable merge: of equal keys, those of earlier runs come first.
  std::vector<std::size_t> cut(std::size_t count) const;

private:
  /// An unsigned number that ascends in sorted order.
  std::uint64_t rank(std::size_t position) const;
  /// For each run, the position of its first key whose rank is not below `limit`, or above it.
  std::vector<std::size_t> bounds(std::uint64_t limit, bool above) const;
  std::size_t count_before(const std::vector<std::size_t>& positions) const;

  Bytes keys_;
  std::size_t run_length_;
  Type type_;
  Order order_;
  std::uint64_t mask_;
  bool nan_last_;
};

} // namespace upsweep::host
