#pragma once

#include <optional>

#include "upsweep/monoid.hpp"
#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

struct ScatterReduceArgs {
  View input;
  View indices; ///< u32s. One past the end of the `output` view is skipped.
  View output;
  Count count;        ///< Of indices.
  bool clear = false; ///< First sets the whole `output` view to the identity.
  SnippetArgs wgsl;
};

/// Combines input[i] into output[indices[i]], in the order of i, as a ReduceDescriptor with the
/// same fields would. Float results have the same bits on every run on one device.
struct ScatterReduceDescriptor {
  using Args = ScatterReduceArgs;

  Type type = Type::u32;
  Op op = Op::add; ///< Any but argmin and argmax.
  std::optional<Monoid> monoid;
  Transform transform;
  SnippetScope wgsl;
};
using ScatterReduce = Primitive<ScatterReduceArgs>;

inline void describe(table::Builder& t, const ScatterReduceDescriptor& d,
                     const ScatterReduceArgs& a) {
  t.snippets(d.wgsl, a.wgsl);
  const auto [input, result] = t.fold(d.type, d.op, d.monoid, d.transform);
  t.input("indices", a.indices, Type::u32).holds(table::Contents::indices);
  t.input("input", a.input, input);
  t.output("output", a.output, result).length(table::Length::whole);
  t.count(a.count);
  t.options({{"clear", a.clear}});
}

} // namespace upsweep
