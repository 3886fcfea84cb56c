#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "verify/keys.hpp"
#include "verify/order.hpp"

namespace upsweep::test {

using verify::iota;
using verify::key_less;
using verify::key_value;
using verify::permuted;

/// Seeded by `count`, so that every run sees the same data.
std::vector<std::uint64_t> random_bits(std::size_t count, std::uint64_t mask = ~std::uint64_t{0});

template <class T>
std::vector<T> random_integers(std::size_t count, std::uint64_t mask = ~std::uint64_t{0}) {
  const std::vector<std::uint64_t> bits = random_bits(count, mask);
  return {bits.begin(), bits.end()};
}

/// Uniform in [low, high).
std::vector<float> random_floats(std::size_t count, float low, float high);

/// Seeded by `count` too.
std::vector<std::uint64_t> awkward_keys(Type type, std::size_t count);

/// The keys as a buffer holds them.
std::vector<std::byte> pack_keys(Type type, const std::vector<std::uint64_t>& keys);

} // namespace upsweep::test
