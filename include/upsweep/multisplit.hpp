#pragma once

#include "upsweep/bins.hpp"
#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/sort.hpp"

namespace upsweep {

struct MultisplitArgs {
  View keys;
  View values;
  Count count;
  Bins bins;
  View output_keys;    ///< By default `keys`: in place.
  View output_values;  ///< By default `values`: in place.
  View output_indices; ///< Required when the descriptor asks for indices.
  View output_offsets; ///< Optional: bins.count + 1 u32s, where each bucket starts and the last
                       ///< ends.
  SnippetArgs wgsl;
};

/// Groups keys by bin, stably. Keys below the bins go to the first bucket; keys above them, and
/// NaN, go to the last.
struct MultisplitDescriptor {
  using Args = MultisplitArgs;

  Type key = Type::u32;
  Payload value; ///< Cannot be combined with indices.
  SortOutput output = SortOutput::keys;
  Binning binning = Binning::bit_field;
  Transform function; ///< For Binning::function. With an `input` type, that is the keys'.
  SnippetScope wgsl;
};

ProgramResult<MultisplitArgs> make_program(const core::Target& target,
                                           const MultisplitDescriptor& descriptor);

} // namespace upsweep
