#pragma once

#include <cstdint>
#include <vector>

#include "primitives/radix_tile.hpp"

namespace upsweep::core {

/// A sort's passes over the keys, one for each digit, and the scratch that they go through.
/// *Stop* p is where the arrays stand before pass p of all.
class Passes {
public:
  /// With `spans`, only the segments that it lists are sorted, as tile/span.wgsl reads it.
  Passes(Planner& planner, const SortJob& job, const RadixTile& tile, const Array& spans = {});

  std::uint32_t count() const { return passes_; }
  const Array& keys_at(std::uint32_t stop) const { return keys_[stop]; }
  const Array& values_at(std::uint32_t stop) const { return values_[stop]; }

  void plan_reduce_then_scan();

  /// OneSweep starts with this.
  void plan_offsets();
  /// Whether leaving out the passes of constant digits can repay the dispatch that finds them.
  bool may_skip() const;
  /// See kernels/sort_choose.wgsl. Only a hybrid sort has `group_bits`.
  void plan_schedule(std::uint32_t group_bits = 0);
  const Array& schedule() const { return schedule_; }
  /// The passes of digit `first` and above, from stop 0 on.
  void plan_onesweep_passes(std::uint32_t first = 0);

private:
  // What a pass reads.
  struct Source {
    KeyOrder key;
    std::uint32_t digit = 0;
    Array keys;
    Array values;
  };

  Grid grid() const;
  Extent segments() const { return spans_ ? tiles_ : Extent{1}; }
  std::uint32_t rows(std::uint32_t set) const {
    return segments().capacity * passes_ + set * tiles_.capacity;
  }
  bool orders_once() const;
  Source source(std::uint32_t pass, std::uint32_t stop) const;
  Launch pass_launch(std::uint32_t pass, std::uint32_t from) const;

  Planner& planner_;
  const SortJob& job_;
  const RadixTile& tile_;
  Array spans_;
  std::uint32_t passes_;
  Extent tiles_;
  bool is_long_;
  bool packs_; ///< See tile/outputs.wgsl.
  std::vector<Array> keys_;
  std::vector<Array> values_;
  Array status_;
  Array schedule_;
};

} // namespace upsweep::core
