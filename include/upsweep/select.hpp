#pragma once

#include <string>

#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

/// Every output is optional, and gets as many of the kept elements as it has room for. A
/// partition's outputs need room for `count` elements.
struct SelectArgs {
  View input; ///< Optional with flags, if `output` is left out.
  View flags; ///< Without a predicate: an element is kept if its flag is not zero.
  View payload;
  Count count;
  View output;         ///< May be `input` itself.
  View output_payload; ///< May be `payload` itself.
  View output_indices; ///< u32s.
  View output_count;   ///< One u32: how many passed. A GpuCount converts to this.
  SnippetArgs wgsl;
};

/// Keeps the elements that pass, in order.
struct SelectDescriptor {
  using Args = SelectArgs;

  Type type = Type::u32;  ///< A predicate sees it widened to 32 bits, or as a vec2u.
  std::string element;    ///< A WGSL type that replaces `type`.
  std::string predicate;  ///< Sees the element `x` and its index `i`: "return x > u.near;".
  Type flag = Type::u32;  ///< An integer type of at most 32 bits.
  Payload payload;        ///< Moved along with the elements.
  bool partition = false; ///< The rejected elements follow the kept ones, in order too.
  SnippetScope wgsl;
};
using Select = Primitive<SelectArgs>;

inline void describe(table::Builder& t, const SelectDescriptor& d, const SelectArgs& a) {
  const bool by_flags = d.predicate.empty();
  const bool has_payload = d.payload.bytes != 0;
  const table::Length kept = d.partition ? table::Length::per_element : table::Length::bounded;
  t.descriptor({{"type", d.type},
                {"element", d.element},
                {"predicate", d.predicate},
                {"flag", d.flag},
                {"payload", d.payload},
                {"partition", d.partition}});
  t.snippets(d.wgsl, a.wgsl);
  t.input("input", a.input, t.wgsl_type(d.element, d.type)).optional(by_flags);
  t.input("flags", a.flags, d.flag).only_if(by_flags);
  t.input("payload", a.payload, d.payload).optional().only_if(has_payload);
  t.count(a.count);
  t.output_of("input", "output", a.output).length(kept).optional().may_be_in_place();
  t.output_of("payload", "output_payload", a.output_payload)
      .length(kept)
      .optional()
      .may_be_in_place()
      .only_if(has_payload);
  t.output("output_indices", a.output_indices, Type::u32).length(kept).optional();
  t.output_count(a.output_count);
}

} // namespace upsweep
