#pragma once

#include <cstdint>
#include <string>

#include "core/planner.hpp"
#include "primitives/key_order.hpp"

namespace upsweep::core {

/// One array's way through a sort. Either end may be absent, and they may be the same place.
struct SortStream {
  Array in;
  Array out;
};

struct SortJob {
  KeyOrder key;
  Extent count;
  SortStream keys;   ///< Without `out`, the sorted keys are not wanted.
  SortStream values; ///< Without `in`, the values are the keys' indices.
  Algorithm algorithm = Algorithm::automatic;
  /// If set, `keys.in` does not exist yet. This gives a kernel an `input` that writes it, in runs
  /// of 4 words, as it is read.
  Attachment generate;
};

/// The shape of a job's tile/radix_tile.wgsl, and launches of the kernels that stand on it.
struct RadixTile {
  Route route;
  std::uint32_t digit_bits = 0;
  bool key_is_token = false;

  /// With `segmented`, there is room for tile/segment_window.wgsl too.
  RadixTile(const Target& target, const SortJob& job, bool segmented = false);

  std::uint32_t size() const { return route.threads * route.items; }
  std::uint32_t radix() const { return 1U << digit_bits; }
  /// With 4-bit digits the exact way takes a single step, and atomics would collide.
  bool by_atomics() const { return !route.exact_ranking && digit_bits > 4; }

  /// For a kernel that takes digits of keys.
  Launch digit_launch(std::string kernel, const KeyOrder& key, std::uint32_t threads) const;
  /// For a kernel that ranks keys and moves them.
  Launch rank_launch(const Planner& planner, std::string kernel, const KeyOrder& key,
                     const SortStream& keys, const SortStream& values) const;
  /// For kernels/sort_block.wgsl.
  Launch block_launch(const Planner& planner, const SortJob& job, const Array& heads = {}) const;
};

} // namespace upsweep::core
