#pragma once

#include <cstdint>
#include <vector>

#include "primitives/radix_tile.hpp"

namespace upsweep::core {

/// A sort's passes over the keys, one for each digit, and the scratch that they go through.
/// *Stop* p is where the arrays stand before pass p.
class Passes {
public:
  /// With `spans`, only the segments that it lists are sorted, as tile/span.wgsl reads it.
  Passes(Planner& planner, const SortJob& job, const RadixTile& tile, const Array& spans = {});

  std::uint32_t count() const { return passes_; }
  const Array& keys_at(std::uint32_t stop) const { return keys_[stop]; }
  const Array& values_at(std::uint32_t stop) const { return values_[stop]; }

  /// From here on only so many keys are sorted: the job's, or none.
  void follow(const Extent& count) { tiles_ = count.tiles(tile_.size()); }

  void plan_reduce_then_scan();

  /// OneSweep starts by zeroing the first rows of `status()`, here or in another kernel.
  void plan_clear();
  const Array& status();
  void plan_offsets();
  /// Whether leaving out passes that decide nothing can repay the dispatch that finds them.
  bool may_skip() const;
  /// See value/schedule.wgsl. Only a hybrid sort has `group_bits` and `early_passes`.
  void plan_schedule(std::uint32_t group_bits = 0, std::uint32_t early_passes = 0);
  const Array& schedule() const { return schedule_; }
  void plan_early_passes();
  void plan_onesweep_passes();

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
  // `status` has for each segment a row of offsets for each pass. A whole sort then has a row for
  // tile/key_set.wgsl, and one for its overflow and the tickets. Two sets of a row a tile follow.
  std::uint32_t head_rows() const { return spans_ ? passes_ : passes_ + 2; }
  std::uint32_t rows(std::uint32_t set) const {
    return segments().capacity * head_rows() + set * tiles_.capacity;
  }
  bool orders_once() const;
  bool collects_keys() const;
  Source source(std::uint32_t pass) const;
  Launch pass_launch(std::uint32_t pass) const;
  void plan_onesweep_pass(std::uint32_t pass, bool is_early);

  Planner& planner_;
  const SortJob& job_;
  const RadixTile& tile_;
  Array spans_;
  std::uint32_t passes_;
  Extent tiles_;
  bool is_long_;
  std::uint32_t index_bits_; ///< What the last digit leaves of a word.
  bool packs_;               ///< See tile/outputs.wgsl.
  std::vector<Array> keys_;
  std::vector<Array> values_;
  Array status_;
  Array schedule_;
  std::uint32_t early_passes_ = 0;
};

} // namespace upsweep::core
