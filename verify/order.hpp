#pragma once

// The orders that primitives put elements in, worked out with the standard library.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "upsweep/sort.hpp"
#include "verify/parallel.hpp"

namespace upsweep::verify {

using Indices = std::vector<std::uint32_t>;

/// 0, 1, 2, ...
inline Indices iota(std::size_t count) {
  Indices values(count);
  std::iota(values.begin(), values.end(), 0U);
  return values;
}

template <class T> std::vector<T> permuted(const std::vector<T>& values, const Indices& indices) {
  std::vector<T> result(indices.size());
  for_each_index(indices.size(), [&](std::size_t i) { result[i] = values[indices[i]]; });
  return result;
}

/// Sorts `indices` stably by `key_at(index)`. Keys move with them, so as to be read in order.
template <class KeyAt, class Less = std::less<>>
void sort_by(std::span<std::uint32_t> indices, const KeyAt& key_at, const Less& less = {}) {
  struct Entry {
    decltype(key_at(0U)) key;
    std::uint32_t index;
  };
  const auto entries = std::make_unique_for_overwrite<Entry[]>(indices.size());
  for_each_index(indices.size(),
                 [&](std::size_t i) { entries[i] = {key_at(indices[i]), indices[i]}; });
  parallel_stable_sort(std::span{entries.get(), indices.size()},
                       [&](const Entry& a, const Entry& b) { return less(a.key, b.key); });
  for_each_index(indices.size(), [&](std::size_t i) { indices[i] = entries[i].index; });
}

/// Sorts `indices` stably by the keys that they pick.
void sort_by_keys(std::span<std::uint32_t> indices, std::span<const std::uint64_t> keys, Type type,
                  Order order, std::optional<BitRange> bits = {});

/// Where each run of equal keys starts, and at last the number of keys.
Indices run_offsets(Type type, std::span<const std::uint64_t> keys);

using PhiloxBlock = std::array<std::uint32_t, 4>;

/// Philox4x32-10.
PhiloxBlock philox(PhiloxBlock counter, std::uint64_t seed);

/// The documented definition of the random permutation, by two sorts.
Indices defined_permutation(std::uint32_t n, std::uint64_t seed);

} // namespace upsweep::verify
