#pragma once

#include "upsweep/program.hpp"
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

ProgramResult<CopyArgs> make_program(const core::Target& target, const CopyDescriptor& descriptor);

} // namespace upsweep
