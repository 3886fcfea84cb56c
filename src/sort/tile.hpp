#pragma once

#include <cstdint>
#include <string>

#include "sort/job.hpp"

namespace upsweep::core {

/// The shape of sort/parts/tile.wgsl for a job.
struct SortTile {
  Route route;
  std::uint32_t digit_bits = 0;

  std::uint32_t size() const { return route.threads * route.items; }
  std::uint32_t radix() const { return 1U << digit_bits; }
  /// With 4-bit digits the exact way takes a single step, and atomics would collide.
  bool ranks_by_atomics() const { return !route.exact_ranking && digit_bits > 4; }
  /// The size of sort/parts/staging.wgsl's array.
  std::uint32_t staging_words(const Target& target) const;

  /// For a kernel that takes digits of keys.
  Launch digit_launch(std::string kernel, const KeyOrder& key, std::uint32_t threads) const;
  /// For a kernel that ranks keys and moves them.
  Launch rank_launch(const Planner& planner, std::string kernel, const KeyOrder& key,
                     const SortStream& keys, const SortStream& values,
                     std::uint32_t key_vector = 1) const;
};

/// The job's route, shrunk to the device. With `segmented`, it suits blocks of segments too.
SortTile choose_tile(const Target& target, const SortJob& job, bool segmented = false);

/// The size of sort/parts/staging.wgsl's array for sort/parts/bins.wgsl.
std::uint32_t bins_staging_words(const Target& target, std::uint32_t threads, std::uint32_t keys,
                                 std::uint32_t bins);

/// Words of workgroup memory that a kernel may have in variables besides its arrays.
inline constexpr std::uint32_t variable_words = 32;

} // namespace upsweep::core
