#pragma once

#include <string>

#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"

namespace upsweep {

/// Every output is optional and needs room for `count` elements.
struct SelectArgs {
  View input; ///< Optional with flags, if `output` is left out.
  View flags; ///< Without a predicate: an element is kept if its flag is not zero.
  View payload;
  Count count;
  View output;         ///< May be `input` itself.
  View output_payload; ///< May be `payload` itself.
  View output_indices; ///< u32s.
  View output_count;   ///< One u32: how many were kept. A GpuCount converts to this.
  SnippetArgs wgsl;
};

/// Keeps the elements that pass, in order.
struct SelectDescriptor {
  using Args = SelectArgs;

  Type type = Type::u32;  ///< A predicate takes u32, i32, f32, or 64-bit ones as vec2u.
  std::string element;    ///< A WGSL type that replaces `type`.
  std::string predicate;  ///< Sees the element `x` and its index `i`: "return x > u.near;".
  Type flag = Type::u32;  ///< An integer type of at most 32 bits.
  Payload payload;        ///< Moved along with the elements.
  bool partition = false; ///< The rejected elements follow the kept ones, in order too.
  SnippetScope wgsl;
};

ProgramResult<SelectArgs> make_program(const core::Target& target,
                                       const SelectDescriptor& descriptor);

} // namespace upsweep
