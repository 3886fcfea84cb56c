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

} // namespace upsweep::core
