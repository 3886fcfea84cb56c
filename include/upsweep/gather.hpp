#pragma once

#include "upsweep/program.hpp"
#include "upsweep/table.hpp"
#include "upsweep/view.hpp"

namespace upsweep {

struct GatherArgs {
  View input;
  View indices; ///< u32s.
  View output;
  Count count; ///< Of indices.
};

/// output[i] = input[indices[i]], or zeros for an index past the end of the `input` view.
struct GatherDescriptor {
  using Args = GatherArgs;

  Payload element = Type::u32;
};
using Gather = Primitive<GatherArgs>;

struct ScatterArgs {
  View input;
  View indices; ///< u32s.
  View output;
  Count count; ///< Of indices.
};

/// output[indices[i]] = input[i]. An index past the end of the `output` view is skipped. Where
/// indices repeat, each word of the element comes from any one of them; an element of 1 or 2 bytes
/// gets their bits mixed.
struct ScatterDescriptor {
  using Args = ScatterArgs;

  Payload element = Type::u32;
};
using Scatter = Primitive<ScatterArgs>;

ProgramResult<GatherArgs> make_program(const core::Target& target,
                                       const GatherDescriptor& descriptor);
ProgramResult<ScatterArgs> make_program(const core::Target& target,
                                        const ScatterDescriptor& descriptor);

inline void describe(table::Builder& t, const GatherDescriptor& d, const GatherArgs& a) {
  t.descriptor({{"element", d.element}});
  t.input("input", a.input, d.element).length(table::Length::whole);
  t.input("indices", a.indices, Type::u32).holds(table::Contents::indices);
  t.output_of("input", "output", a.output);
  t.count(a.count);
}

inline void describe(table::Builder& t, const ScatterDescriptor& d, const ScatterArgs& a) {
  t.descriptor({{"element", d.element}});
  t.input("indices", a.indices, Type::u32).holds(table::Contents::indices);
  t.input("input", a.input, d.element);
  t.output_of("input", "output", a.output).length(table::Length::whole);
  t.count(a.count);
}

} // namespace upsweep
