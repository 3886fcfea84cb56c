#pragma once

// The checks of a call on host arrays, which C++ and JavaScript share.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "upsweep/result.hpp"
#include "upsweep/table.hpp"

namespace upsweep::core {

/// An array of packed elements that the caller gave for an argument.
struct HostArray {
  std::uint64_t bytes = 0;
  /// Copies its u32s from index `first` on. Left empty, as for an array that is already on the
  /// GPU, the contents are not checked.
  std::function<void(std::uint64_t first, std::span<std::uint32_t> words)> read;
};

/// `arrays` has an entry for each of the table's arguments, and is empty where none was given.
///
/// Sets the counts in `args` from the arrays. A call without inputs takes its count from an output,
/// or else keeps the one in `args`. Refuses an array of the wrong size, an index out of range and
/// offsets that do not rise from 0 to the count. A bounded output may have any length.
///
/// Returns each argument's length in elements: for one that was not given, what it would need.
Result<std::vector<std::uint64_t>>
check_host_arrays(const table::Table& table, void* args,
                  std::span<const std::optional<HostArray>> arrays);

} // namespace upsweep::core
