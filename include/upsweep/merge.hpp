#pragma once

#include <optional>

#include "upsweep/comparator.hpp"
#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

struct MergeArgs {
  View keys;
  View values;
  Count count;
  View other_keys;
  View other_values;
  Count other_count;
  View output_keys; ///< Every output has room for both lists, and is apart from them.
  View output_values;
  View output_indices;          ///< Index i of the other list is `count` + i.
  View output_count;            ///< Optional: one u32, the sum of the counts.
  std::optional<BitRange> bits; ///< Those that the lists were sorted on.
  SnippetArgs wgsl;
};

/// Merges two lists that a sort with the same fields has ordered. Of equal keys, those of `keys`
/// come first. Lists out of order give unspecified values in the outputs, and nothing worse.
struct MergeDescriptor {
  using Args = MergeArgs;

  Type key = Type::u32;
  Payload value; ///< Cannot be combined with indices.
  SortOutput output = SortOutput::keys;
  Order order = Order::ascending;
  bool nan_last = false;
  Comparator less; ///< Replaces the sort's order.
  SnippetScope wgsl;
};
using Merge = Primitive<MergeArgs>;

struct MergeSortArgs {
  View keys;
  View values;
  Count count;
  View output_keys;    ///< By default `keys`: in place.
  View output_values;  ///< By default `values`: in place.
  View output_indices; ///< Required when the descriptor asks for indices.
  SnippetArgs wgsl;
};

/// A stable sort by a comparator. Where a number can stand for the order, the radix sort is faster.
struct MergeSortDescriptor {
  using Args = MergeSortArgs;

  Type key = Type::u32;
  Payload value; ///< Cannot be combined with indices.
  SortOutput output = SortOutput::keys;
  Comparator less;
  SnippetScope wgsl;
};
using MergeSort = Primitive<MergeSortArgs>;

inline void describe(table::Builder& t, const MergeDescriptor& d, const MergeArgs& a) {
  using enum table::Length;
  const bool has_values = d.value.bytes != 0;
  t.descriptor({{"key", d.key},
                {"value", d.value},
                {"output", d.output},
                {"order", d.order},
                {"nan_last", d.nan_last},
                {"less", d.less}});
  t.snippets(d.wgsl, a.wgsl);
  const table::Element key = t.wgsl_type(d.less.type, d.key);
  t.input("keys", a.keys, key);
  t.input("values", a.values, d.value).only_if(has_values);
  t.count(a.count);
  t.input("other_keys", a.other_keys, key).length(per_second);
  t.input("other_values", a.other_values, d.value).length(per_second).only_if(has_values);
  t.second_count("other_count", a.other_count);
  t.output_of("keys", "output_keys", a.output_keys)
      .length(per_both)
      .only_if(d.output != SortOutput::indices);
  t.output_of("values", "output_values", a.output_values).length(per_both).only_if(has_values);
  t.output("output_indices", a.output_indices, Type::u32)
      .length(per_both)
      .only_if(d.output != SortOutput::keys);
  t.output_count(a.output_count);
  t.options({{"bits", a.bits}});
}

inline void describe(table::Builder& t, const MergeSortDescriptor& d, const MergeSortArgs& a) {
  t.descriptor({{"less", d.less, table::required}});
  t.snippets(d.wgsl, a.wgsl);
  describe_reordering(t, d, a, t.wgsl_type(d.less.type, d.key));
}

} // namespace upsweep
