#pragma once

// Primitives on runs of equal neighbouring keys. Keys of any Type are equal as a sort sees them:
// -0 equals +0, and all NaNs are equal. A run's key is its first. Every output is optional and
// needs room for `count` elements; `output_count` is one u32, the number of runs.

#include <optional>

#include "upsweep/monoid.hpp"
#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"

namespace upsweep {

struct UniqueArgs {
  View keys;
  Count count;
  View output_keys;    ///< May be `keys` itself.
  View output_indices; ///< u32s: where each run starts.
  View output_count;
};

struct UniqueDescriptor {
  using Args = UniqueArgs;

  Type key = Type::u32;
};

struct RunLengthArgs {
  View keys;
  Count count;
  View output_keys;    ///< May be `keys` itself.
  View output_lengths; ///< u32s.
  View output_count;
};

struct RunLengthDescriptor {
  using Args = RunLengthArgs;

  Type key = Type::u32;
};

struct ReduceByKeyArgs {
  View keys;
  View values;
  Count count;
  View output_keys;   ///< May be `keys` itself.
  View output_values; ///< May be `values` itself.
  View output_count;
  SnippetArgs wgsl;
};

/// Reduces each run's values, as a ReduceDescriptor with the same fields would.
struct ReduceByKeyDescriptor {
  using Args = ReduceByKeyArgs;

  Type key = Type::u32;
  Type type = Type::u32;
  Op op = Op::add;
  std::optional<Monoid> monoid;
  Transform transform;
  SnippetScope wgsl;
};

ProgramResult<UniqueArgs> make_program(const core::Target& target,
                                       const UniqueDescriptor& descriptor);
ProgramResult<RunLengthArgs> make_program(const core::Target& target,
                                          const RunLengthDescriptor& descriptor);
ProgramResult<ReduceByKeyArgs> make_program(const core::Target& target,
                                            const ReduceByKeyDescriptor& descriptor);

} // namespace upsweep
