#pragma once

#include <cstdint>

#include "upsweep/program.hpp"
#include "upsweep/table.hpp"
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
using Permutation = Primitive<PermutationArgs>;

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
using Shuffle = Primitive<ShuffleArgs>;

inline void describe(table::Builder& t, const PermutationDescriptor& /*d*/,
                     const PermutationArgs& a) {
  t.output("output", a.output, Type::u32);
  t.count(a.count);
  t.options({{"seed", a.seed}});
}

inline void describe(table::Builder& t, const ShuffleDescriptor& d, const ShuffleArgs& a) {
  t.descriptor({{"element", d.element}});
  t.input("input", a.input, d.element);
  t.output_of("input", "output", a.output).may_be_in_place();
  t.count(a.count);
  t.options({{"seed", a.seed}});
}

} // namespace upsweep
