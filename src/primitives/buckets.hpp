#pragma once

// Serves more bins than workgroup memory holds: one kernel splits the elements into buckets of
// neighbouring bins, and another takes each bucket in workgroup memory. See shaders/buckets/parts.

#include <cstdint>
#include <string>

#include "core/planner.hpp"

namespace upsweep::core {

class Buckets {
public:
  struct Shape {
    bool has_values;       ///< A word for each element, and then two for each bin instead of one.
    std::uint32_t threads; ///< Of the split. It takes more for many buckets, or fewer to fit.
    std::uint32_t items;   ///< That each of those takes.
    std::uint32_t rows;    ///< Vectors that a thread of the walk gathers at once.
  };

  Buckets(const Planner& planner, std::uint32_t bins, const Extent& count, const Shape& shape);

  std::uint32_t size() const { return buckets_; }
  std::uint32_t split_threads() const { return split_threads_; }
  /// The elements in a vector of the walk, whose widest array it fills.
  std::uint32_t vector() const { return 8 / bin_words(); }
  /// The count's capacity, in whole tiles.
  std::uint32_t room() const { return ceil_div(count_.capacity, tile()) * tile(); }

  /// Whether that would pay and fit the device, if the split has these ports and so many of its
  /// own.
  bool serve(const Launch& split, std::uint32_t own_ports) const;

  /// `totals` has a zeroed word for each bucket.
  void plan_split(Planner& planner, Launch split, const Array& totals);

  Launch walk_launch(std::string kernel) const;
  void plan_walk(Planner& planner, std::string_view label, Launch walk) const;

private:
  std::uint32_t tile() const { return split_threads_ * shape_.items; }
  std::uint32_t bin_words() const { return shape_.has_values ? 2 : 1; }
  std::uint32_t words() const { return target_.device().max_workgroup_bytes / 4; }
  std::uint32_t scan_words(std::uint32_t threads) const;
  std::uint32_t split_counters() const;
  std::uint32_t staging_words() const;
  bool split_fits() const;

  const Target& target_;
  std::uint32_t bins_;
  Extent count_;
  Shape shape_;
  std::uint32_t walk_threads_ = 0;
  std::uint32_t bucket_bins_ = 0;
  std::uint32_t buckets_ = 0;
  std::uint32_t split_threads_ = 0;
  Array samples_;
  Array strips_;
  Array totals_;
};

} // namespace upsweep::core
