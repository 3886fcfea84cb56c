#pragma once

#include <cstdint>
#include <optional>

#include "primitives/key_snippet.hpp"

namespace upsweep::core {

/// Asks for k results from each row: those of its stable sort, from place n on.
struct TopKJob {
  KeyOrder key; ///< The best come first.
  Extent count;
  std::uint32_t row_length = 0; ///< From 1 to the count's capacity.
  Array keys;
  std::optional<KeySnippet::Keys> computed; ///< Replaces `keys`.
  Array output_keys;                        ///< This and the other arrays below may be absent.
  Array output_indices;
  std::uint32_t k = 1; ///< At most the row length.
  Array gpu_k;
  std::uint32_t n = 0;
  Array gpu_n;
};

/// Requires that n is 0.
void plan_top_k(Planner& planner, const TopKJob& job);

/// Requires that k is 1.
void plan_nth_element(Planner& planner, const TopKJob& job);

} // namespace upsweep::core
