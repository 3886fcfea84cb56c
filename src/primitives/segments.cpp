#include "primitives/segments.hpp"

#include "primitives/copy.hpp"

namespace upsweep::core {

Array plan_heads(Planner& planner, const SegmentList& segments, const Extent& elements) {
  const Extent words = elements.tiles(32);
  const Array heads = planner.scratch(4, words.capacity);
  const std::uint32_t items = packed_vector_length(4);
  plan_fill(planner, "clear heads", heads, words);
  planner.dispatch("heads",
                   Launch{"kernels/heads", planner.threads()}
                       .constant("ITEMS", items)
                       .read("offsets", segments.offsets, items)
                       .read("elements", planner.value_of(elements))
                       .atomic("heads", heads),
                   {segments.count, planner.threads() * items, 1});
  return heads;
}

} // namespace upsweep::core
