#pragma once

#include <cstdint>

#include "upsweep/program.hpp"
#include "upsweep/table.hpp"
#include "upsweep/view.hpp"

namespace upsweep {

enum class IndirectCommand : std::uint8_t {
  /// 3 u32s: a workgroup for each `per_element` elements. Past the device's limit for one dimension
  /// they fold into two: a shader's group is `id.y * num_workgroups.x + id.x`, and may be padding.
  dispatch,
  draw_vertices,          ///< 4 u32s: `per_element` vertices for each element, in one instance.
  draw_instances,         ///< 4 u32s: an instance of `per_element` vertices for each element.
  draw_indexed_instances, ///< 5 u32s: an instance of `per_element` indices for each element.
};

struct IndirectArgs {
  Count count; ///< A GpuCount without a capacity is not clamped below max_count.
  View output; ///< Its buffer needs Indirect usage too, for the command that reads it.
  std::uint32_t per_element = 1;
};

/// Turns a count into the arguments of an indirect dispatch or draw.
struct IndirectDescriptor {
  using Args = IndirectArgs;

  IndirectCommand command = IndirectCommand::dispatch;
};
using Indirect = Primitive<IndirectArgs>;

inline table::Choice describe(IndirectCommand /*type*/) {
  return {"IndirectCommand",
          {"dispatch", "draw-vertices", "draw-instances", "draw-indexed-instances"}};
}

inline void describe(table::Builder& t, const IndirectDescriptor& d, const IndirectArgs& a) {
  using enum IndirectCommand;
  const std::uint32_t words = d.command == dispatch                 ? 3
                              : d.command == draw_indexed_instances ? 5
                                                                    : 4;
  t.descriptor({{"command", d.command}});
  t.count(a.count);
  t.output("output", a.output, Payload{words * 4}).length(table::Length::one);
  t.options({{"per_element", a.per_element}});
}

} // namespace upsweep
