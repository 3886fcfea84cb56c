#pragma once

// How long a call's arrays are, by the rules of its table.

#include <cstdint>

#include "upsweep/result.hpp"
#include "upsweep/table.hpp"

namespace upsweep::core {

/// The numbers that a table's lengths depend on.
struct Lengths {
  std::uint64_t elements = 0;
  std::uint64_t second = 0;
  std::uint64_t bound = 0; ///< Of the bounded outputs.
  std::uint64_t segments = 0;
  std::uint64_t bins = 0;
  std::uint64_t top_k = 0; ///< Results of all rows together.

  /// For a bounded output, the most. For an array of Length::whole, the fewest.
  std::uint64_t of(const table::Argument& argument) const;
};

/// The lengths of a call on so many `elements`, and `second` by its second count. `offsets` is the
/// length of its segments' offsets, if it has any. Refuses bins, segments and a k that give no
/// length. If the count `is_cut` from a larger call's, k may exceed it.
Result<Lengths> lengths_of(const table::Table& table, const void* args, std::uint64_t elements,
                           std::uint64_t second, std::optional<std::uint64_t> offsets,
                           bool is_cut = false);

} // namespace upsweep::core
