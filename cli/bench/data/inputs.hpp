#pragma once

// Benchmark inputs. Element i is a function of i alone, so threads make them and the CUB baseline
// gets the same ones.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "column.hpp"

namespace upsweep::bench {

enum class Distribution : std::uint8_t {
  uniform,     ///< Integers over their whole range, floats over [-1, 1).
  normal,      ///< Standard normal floats; integers around the middle of their range.
  narrow,      ///< Depths in [10, 12); integers that differ in their low 20 bits.
  zipf,        ///< 2^24 values, the k-th of them with a share of 1/k.
  low_entropy, ///< Each bit is set with probability 1/16.
  few,         ///< 16 distinct values.
  equal,
  sorted,
  reversed,
};

/// Indexed by Distribution.
inline constexpr std::string_view distribution_names[] = {
    "uniform", "normal", "narrow", "zipf", "low-entropy", "few", "equal", "sorted", "reversed"};

constexpr std::string_view name(Distribution d) { return distribution_names[static_cast<int>(d)]; }
std::optional<Distribution> find_distribution(std::string_view name);

/// SplitMix64's output for a counter: one-to-one, and random-looking.
constexpr std::uint64_t scramble(std::uint64_t counter) {
  std::uint64_t x = (counter + 1) * 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

Column generate(Type type, std::size_t count, Distribution distribution);

/// A place to read results back to, whose page faults have been taken.
Column zeros(Type type, std::size_t count);

/// 0, 1, 2 and so on, as u32.
Column indices(std::size_t count);

/// The u32 offsets, from 0 to `count`, of segments whose lengths are uniform in [1, longest].
Column segment_offsets(std::size_t count, std::uint32_t longest);

} // namespace upsweep::bench
