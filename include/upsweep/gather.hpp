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
/// indices repeat, the output gets one of their elements, whole.
struct ScatterDescriptor {
  using Args = ScatterArgs;

  Payload element = Type::u32;
  /// Promises that no index repeats, which saves elements of more than 4 bytes two dispatches.
  bool distinct_indices = false;
};
using Scatter = Primitive<ScatterArgs>;

inline void describe(table::Builder& t, const GatherDescriptor& d, const GatherArgs& a) {
  t.descriptor({{"element", d.element}});
  t.input("input", a.input, d.element).length(table::Length::whole);
  t.input("indices", a.indices, Type::u32).holds(table::Contents::indices);
  t.output_of("input", "output", a.output);
  t.count(a.count);
}

inline void describe(table::Builder& t, const ScatterDescriptor& d, const ScatterArgs& a) {
  t.descriptor({{"element", d.element}, {"distinct_indices", d.distinct_indices}});
  t.input("indices", a.indices, Type::u32).holds(table::Contents::indices);
  t.input("input", a.input, d.element);
  t.output_of("input", "output", a.output).length(table::Length::whole);
  t.count(a.count);
}

} // namespace upsweep
