#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "upsweep/type.hpp"

namespace upsweep::test {

/// Seeded by `count`, so that every run sees the same data.
std::vector<std::uint64_t> random_bits(std::size_t count, std::uint64_t mask = ~std::uint64_t{0});

template <class T>
std::vector<T> random_integers(std::size_t count, std::uint64_t mask = ~std::uint64_t{0}) {
  const std::vector<std::uint64_t> bits = random_bits(count, mask);
  return {bits.begin(), bits.end()};
}

/// Uniform in [low, high).
std::vector<float> random_floats(std::size_t count, float low, float high);

/// 0, 1, 2, ...
std::vector<std::uint32_t> iota(std::size_t count);

/// Keys of any type, each in the low bits of a u64: random bits, with many repeats of the type's
/// extremes, and for floats of both zeros, both infinities and NaNs of both signs.
std::vector<std::uint64_t> awkward_keys(Type type, std::size_t count);

/// Rounded for 64-bit integers.
double key_value(Type type, std::uint64_t key);

/// Whether key `a` sorts before `b` in NumPy.
bool key_less(Type type, std::uint64_t a, std::uint64_t b);

/// The keys as a buffer holds them.
std::vector<std::byte> pack_keys(Type type, const std::vector<std::uint64_t>& keys);

template <class T>
std::vector<T> permuted(const std::vector<T>& values, const std::vector<std::uint32_t>& indices) {
  std::vector<T> result;
  result.reserve(indices.size());
  for (const std::uint32_t index : indices) result.push_back(values[index]);
  return result;
}

} // namespace upsweep::test
