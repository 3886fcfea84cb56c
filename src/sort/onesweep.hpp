#pragma once

#include <cstdint>

#include "sort/passes.hpp"

namespace upsweep::core {

/// The steps of OneSweep, in their order: clear, offsets, perhaps a schedule, and the passes.
class OneSweep {
public:
  /// `passes` must outlive it.
  OneSweep(Planner& planner, const Passes& passes);

  /// Rows of a word for each digit value. First come the offsets: for the whole sort, or else for
  /// each tile that a segment may start in, a row for each pass. Then come two sets of a row a
  /// tile.
  const Array& status() const { return status_; }

  /// Zeroes the offsets. Another kernel may do that instead.
  void plan_clear();
  void plan_offsets();
  /// Whether leaving out passes that decide nothing can repay the dispatch that finds them.
  bool may_skip_passes() const;
  /// See sort/parts/schedule.wgsl. Only a hybrid sort has `bucket_bits` and `early_passes`.
  Array plan_schedule(std::uint32_t bucket_bits = 0, std::uint32_t early_passes = 0);
  void plan_early_passes();
  void plan_passes();

private:
  Extent offset_rows() const {
    return (passes_.spans ? passes_.tiles : Extent{1}).times(passes_.count);
  }
  std::uint32_t first_row(std::uint32_t set) const {
    return offset_rows().capacity + set * passes_.tiles.capacity;
  }
  void plan_one_pass(std::string_view label, std::uint32_t index, std::uint32_t schedule_word);

  Planner& planner_;
  const Passes& passes_;
  Array status_;
  Array schedule_;
  std::uint32_t early_passes_ = 0;
};

} // namespace upsweep::core
