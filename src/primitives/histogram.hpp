#pragma once

#include <cstdint>

#include "core/planner.hpp"

namespace upsweep::core {

struct HistogramJob {
  Array input;
  Array output; ///< A u32 for each bin.
  Extent count;
  Attachment binning; ///< What value/bin.wgsl needs.
  bool accumulates = false;
  std::uint32_t first_index = 0;
};

void plan_histogram(Planner& planner, const HistogramJob& job);

/// Splits the samples into buckets of neighbouring bins, counts each in workgroup memory, and adds
/// to the output. Returns false, and plans nothing, if that would not pay or not fit the device.
bool plan_histogram_by_buckets(Planner& planner, const HistogramJob& job);

} // namespace upsweep::core
