#pragma once

#include <cstdint>
#include <optional>

#include "upsweep/monoid.hpp"
#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

struct ReduceArgs {
  View input;
  View output; ///< One element.
  Count count;
  Scalar initial; ///< Optional: combined in before the first element.
  SnippetArgs wgsl;
  std::uint32_t first_index = 0; ///< The first element's index, to transforms, argmin and argmax.
};

/// Combines all elements, in operand order; none give the identity. Float results have the same
/// bits on every run on one device.
struct ReduceDescriptor {
  using Args = ReduceArgs;

  Type type = Type::u32; ///< Numbers of 8 and 16 bits give results of 32.
  Op op = Op::add;
  std::optional<Monoid> monoid; ///< Replaces `type` and `op`.
  Transform transform;
  SnippetScope wgsl;
};
using Reduce = Primitive<ReduceArgs>;

inline void describe(table::Builder& t, const ReduceDescriptor& d, const ReduceArgs& a) {
  t.snippets(d.wgsl, a.wgsl);
  const auto [input, result] = t.fold(d.type, d.op, d.monoid, d.transform);
  t.input("input", a.input, input);
  t.scalar("initial", a.initial, result);
  t.output("output", a.output, result).length(table::Length::one);
  t.count(a.count);
  t.options({{"first_index", a.first_index}});
}

} // namespace upsweep
