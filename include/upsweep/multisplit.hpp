#pragma once

#include "upsweep/bins.hpp"
#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/table.hpp"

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
using Multisplit = Primitive<MultisplitArgs>;

inline void describe(table::Builder& t, const MultisplitDescriptor& d, const MultisplitArgs& a) {
  t.snippets(d.wgsl, a.wgsl);
  t.bins(a.bins, d.key);
  describe_reordering(t, d, a, t.wgsl_type(d.function.input, d.key));
  t.descriptor({{"binning", d.binning}, {"function", d.function}});
  t.output("output_offsets", a.output_offsets, Type::u32)
      .length(table::Length::per_bin, 1)
      .optional();
}

} // namespace upsweep
