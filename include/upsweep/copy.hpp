#pragma once

#include "upsweep/program.hpp"
#include "upsweep/table.hpp"
#include "upsweep/type.hpp"
#include "upsweep/view.hpp"

namespace upsweep {

struct CopyArgs {
  View input;
  View output;
  Count count;
};

/// Copies elements by a kernel, so it works inside a pass, with strides and with a GPU count.
struct CopyDescriptor {
  using Args = CopyArgs;

  Payload element = Type::u32;
};
using Copy = Primitive<CopyArgs>;

inline void describe(table::Builder& t, const CopyDescriptor& d, const CopyArgs& a) {
  t.descriptor({{"element", d.element}});
  t.input("input", a.input, d.element);
  t.output_of("input", "output", a.output).may_be_in_place();
  t.count(a.count);
}

} // namespace upsweep
