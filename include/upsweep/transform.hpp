#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

/// The body sees an 8- or 16-bit number widened to a u32, an i32 or an f32, and a 64-bit one as a
/// vec2u of its bits, low word first.
struct TransformInput {
  std::string name; ///< What the body calls this input's element.
  Type type = Type::u32;
  std::string element; ///< A WGSL type that replaces `type`.
};

struct TransformArgs {
  std::vector<View> inputs; ///< One for each TransformInput, in order.
  View output;              ///< May be any one of the inputs.
  Count count;
  SnippetArgs wgsl;
  std::uint32_t first_index = 0; ///< The first element's index, to the body.
};

/// Computes each output element from the inputs' elements at its index. Without inputs it fills.
struct TransformDescriptor {
  using Args = TransformArgs;

  std::vector<TransformInput> inputs;
  /// Of the output. The body returns it as it would see it; an integer is then cut to its bits, and
  /// an f16 is rounded to the nearest.
  Type type = Type::u32;
  std::string element; ///< A WGSL type that replaces `type`.
  std::string body;    ///< Sees the inputs and their index `i`: "return x * y + f32(i);".
  SnippetScope wgsl;
};
/// Transform is the snippet of a scan or a reduction.
using Transformation = Primitive<TransformArgs>;

inline table::Record describe(const TransformInput& i) {
  return {"TransformInput",
          {{"name", i.name, table::required}, {"type", i.type}, {"element", i.element}}};
}

inline void describe(table::Builder& t, const TransformDescriptor& d, const TransformArgs& a) {
  t.descriptor({{"inputs", d.inputs}, {"type", d.type}, {"element", d.element}, {"body", d.body}});
  t.snippets(d.wgsl, a.wgsl);
  std::vector<table::Element> elements;
  elements.reserve(d.inputs.size());
  for (const TransformInput& input : d.inputs)
    elements.push_back(t.wgsl_type(input.element, input.type));
  t.inputs("inputs", a.inputs, elements);
  t.output("output", a.output, t.wgsl_type(d.element, d.type)).may_be_in_place("inputs");
  t.count(a.count);
  t.options({{"first_index", a.first_index}});
}

} // namespace upsweep
