#pragma once

#include <cstdint>

#include "core/checked_call.hpp"
#include "upsweep/segmented.hpp"

namespace upsweep::core {

/// Checked Segments.
struct SegmentList {
  Extent count;
  Array offsets; ///< Absent for rows.
  std::uint32_t row_length = 0;
};

inline SegmentList rows_of(const Extent& elements, std::uint32_t row_length) {
  return {elements.tiles(row_length), {}, row_length};
}

inline SegmentList segments_of(const CheckedCall& call, const Segments& segments) {
  if (!segments.offsets) return rows_of(call.count(), segments.row_length);
  return {call.segments(), call[segments.offsets]};
}

/// A bitmap in scratch, with a bit set for each element that starts a segment. Not for rows.
Array plan_heads(Planner& planner, const SegmentList& segments, const Extent& elements);

} // namespace upsweep::core
