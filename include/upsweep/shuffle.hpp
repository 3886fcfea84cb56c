#pragma once

#include <cstdint>

#include "upsweep/program.hpp"
#include "upsweep/view.hpp"

namespace upsweep {

struct PermutationArgs {
  View output; ///< u32s.
  Count count;
  std::uint64_t seed = 0;
};

/// The numbers below `count` in a uniformly random order, the same for one seed and count on every
/// device. The generator is Philox4x32-10, which is not for secrets.
struct PermutationDescriptor {
  using Args = PermutationArgs;
};

struct ShuffleArgs {
  View input;
  View output; ///< May be `input` itself.
  Count count;
  std::uint64_t seed = 0;
};

/// output[i] = input[permutation[i]].
struct ShuffleDescriptor {
  using Args = ShuffleArgs;

  Payload element = Type::u32;
};

ProgramResult<PermutationArgs> make_program(const core::Target& target,
                                            const PermutationDescriptor& descriptor);
ProgramResult<ShuffleArgs> make_program(const core::Target& target,
                                        const ShuffleDescriptor& descriptor);

} // namespace upsweep
