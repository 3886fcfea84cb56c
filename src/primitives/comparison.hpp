#pragma once

#include <optional>

#include "core/user_code.hpp"
#include "upsweep/comparator.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::core {

/// How a search, a merge or a merge sort compares keys: as the sort does, or by a comparator.
struct Comparison {
  Type key = Type::u32;
  Order order = Order::ascending;
  bool nan_last = false;
  bool by_comparator = false;
  std::uint32_t key_words = 1;
  Shader snippets;

  static Result<Comparison> create(Type key, const Comparator& less, const SnippetScope& scope,
                                   Order order = Order::ascending, bool nan_last = false);

  /// What value/compare.wgsl needs for one call.
  Attachment attachment(Planner& planner, const UserCode::Inputs& inputs,
                        const std::optional<BitRange>& bits = {}) const;
};

/// Gives a kernel what merge/parts/staged.wgsl and sort.wgsl need.
Launch& add_block_sort(Launch& launch, std::uint32_t items);

} // namespace upsweep::core
