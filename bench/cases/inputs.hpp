#pragma once

// The benchmark's inputs. They depend only on their arguments, so every program gets the same ones.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "column.hpp"

namespace upsweep::bench {

/// docs/benchmarking.md describes each.
enum class Distribution : std::uint8_t {
  // clang-format off
  uniform, normal, narrow, zipf, low_entropy, few, equal, sorted, reversed,
  timestamps, prices, edges, morton, tile_depth, depths, cells, ids, graph
  // clang-format on
};

/// Indexed by Distribution.
inline constexpr std::string_view distribution_names[] = {
    "uniform", "normal",     "narrow",   "zipf",       "low-entropy", "few",
    "equal",   "sorted",     "reversed", "timestamps", "prices",      "edges",
    "morton",  "tile-depth", "depths",   "cells",      "ids",         "graph"};

constexpr std::string_view name(Distribution d) { return distribution_names[static_cast<int>(d)]; }

/// How the lengths of segments are distributed.
enum class Lengths : std::uint8_t {
  rows,  ///< All the same.
  even,  ///< Uniform from 1 to 2,000.
  graph, ///< A power law, as vertex degrees are: most are under 10, and a few are over 100,000.
  tiles, ///< Log-uniform from 1 to 30,000, as the numbers of splats in screen tiles are.
};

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

/// The u32 offsets, from 0 to `count`, of segments that are not empty. Rows of length zero mean one
/// segment.
Column segment_offsets(std::size_t count, Lengths lengths, std::uint32_t row_length = 0);

/// For each element, the number of its segment.
Column segment_numbers(const Column& offsets, Type type = u32);

} // namespace upsweep::bench
