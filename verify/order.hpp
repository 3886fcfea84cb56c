#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "upsweep/sort.hpp"

namespace upsweep::verify {

using Indices = std::vector<std::uint32_t>;

/// 0, 1, 2, ...
inline Indices iota(std::size_t count) {
  Indices values(count);
  std::iota(values.begin(), values.end(), 0U);
  return values;
}

template <class T> std::vector<T> permuted(const std::vector<T>& values, const Indices& indices) {
  std::vector<T> result;
  result.reserve(indices.size());
  for (const std::uint32_t index : indices) result.push_back(values[index]);
  return result;
}

/// Sorts `indices` stably by the keys that they pick.
void sort_by_keys(std::span<std::uint32_t> indices, std::span<const std::uint64_t> keys, Type type,
                  Order order, std::optional<BitRange> bits = {});

} // namespace upsweep::verify
