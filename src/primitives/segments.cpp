#include "primitives/segments.hpp"

#include "primitives/copy.hpp"

namespace upsweep::core {

SegmentList check_segments(Planner& planner, const Segments& segments, const Extent& elements) {
  if (static_cast<bool>(segments.offsets) == (segments.row_length != 0)) {
    planner.refuse("segments", "give either offsets or a row_length");
    return {};
  }
  if (!segments.offsets) return rows_of(elements, segments.row_length);

  // There is one offset more than there are segments.
  View ends = segments.offsets;
  const std::uint32_t step = std::max(ends.stride, 4U);
  ends.offset += step;
  if (ends.size != whole) ends.size -= std::min<std::uint64_t>(ends.size, step);
  const Extent count = planner.count(segments.count, {{ends, 4}}, "segments.count");
  return {count, planner.input("segments.offsets", segments.offsets, 4, count.capacity + 1)};
}

Array plan_heads(Planner& planner, const SegmentList& segments, const Extent& elements) {
  const Extent words = elements.tiles(32);
  const Array heads = planner.scratch(4, words.capacity);
  plan_fill(planner, "clear heads", heads, words);
  planner.dispatch("heads",
                   Launch{"kernels/heads", planner.threads()}
                       .read("offsets", segments.offsets)
                       .read("elements", planner.value_of(elements))
                       .atomic("heads", heads)
                       .param("row_length", segments.row_length),
                   {segments.count, planner.threads(), 1});
  return heads;
}

} // namespace upsweep::core
