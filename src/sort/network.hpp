#pragma once

// Sorts by sort/network.wgsl, which takes no radix passes: of short segments, and of sorted runs.

#include <cstdint>
#include <string_view>

#include "sort/tile.hpp"

namespace upsweep::core {

/// The shape of sort/network.wgsl for a job.
struct Network {
  std::string_view token; ///< A file of sort/network/token.
  std::uint32_t token_bytes = 0;
  std::uint32_t threads = 0;
  std::uint32_t items = 0;

  std::uint32_t size() const { return threads * items; }
  /// Gives a kernel what sort/network/bitonic.wgsl needs.
  Launch& attach(Launch& launch) const;
  /// `module` is the file of sort/network/tile that finds each tile.
  Launch launch(const SortJob& job, std::string_view module) const;
};

/// The smallest tile that holds `length` keys, or else the largest, of at most `most` keys.
Network choose_network(const Planner& planner, const SortJob& job, std::uint32_t length,
                       std::uint32_t most = max_count);

/// The same, with tokens that hold their keys' positions.
Network choose_network(const Planner& planner, const KeyOrder& key, std::uint32_t length);

/// The rows must fit in the largest tile.
void plan_network_rows(Planner& planner, const SortJob& job, std::uint32_t row_length);

} // namespace upsweep::core
