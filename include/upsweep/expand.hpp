#pragma once

#include <cstdint>

#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

/// Each output gets as many elements as it has room for. All but the values are optional.
struct ExpandArgs {
  View counts;  ///< A u32 for each source: how many outputs it has.
  View offsets; ///< Or `count` + 1 u32s that rise from 0. Others give unspecified values.
  View values;
  Count count;         ///< Of sources.
  View output_sources; ///< u32s: each output's source.
  View output_ranks;   ///< u32s: its place among that source's outputs.
  View output_values;  ///< Its source's value.
  View output_count;   ///< One u32: the number of all outputs, or 2^32 - 1 if there are more.
  std::uint32_t capacity = max_count; ///< No output gets more elements than this.
  SnippetArgs wgsl;
};

/// Gives each source its number of outputs, in order. The cost does not depend on how evenly the
/// outputs are shared out.
struct ExpandDescriptor {
  using Args = ExpandArgs;

  Payload value;             ///< May also have 1 or 2 bytes.
  bool from_offsets = false; ///< Takes `offsets` instead of `counts`, which saves a scan.
  Transform transform;       ///< Computes a source's number, a u32, from its element of `counts`.
  SnippetScope wgsl;
};
using Expand = Primitive<ExpandArgs>;

inline void describe(table::Builder& t, const ExpandDescriptor& d, const ExpandArgs& a) {
  const bool has_values = d.value.bytes != 0;
  t.descriptor({{"value", d.value}, {"from_offsets", d.from_offsets}, {"transform", d.transform}});
  t.snippets(d.wgsl, a.wgsl);
  t.input("counts", a.counts, t.wgsl_type(d.transform.input, Type::u32)).only_if(!d.from_offsets);
  t.input("offsets", a.offsets, Type::u32)
      .length(table::Length::per_element, 1)
      .holds(table::Contents::offsets)
      .only_if(d.from_offsets);
  t.input("values", a.values, d.value).only_if(has_values);
  t.count(a.count);
  t.capacity(a.capacity);
  t.output("output_sources", a.output_sources, Type::u32).bounded();
  t.output("output_ranks", a.output_ranks, Type::u32).bounded();
  t.output_of("values", "output_values", a.output_values)
      .length(table::Length::bounded)
      .only_if(has_values);
  t.output_count(a.output_count);
}

} // namespace upsweep
