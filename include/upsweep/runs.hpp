#pragma once

// Primitives on runs of equal neighbouring keys. Keys of any Type are equal as a sort sees them:
// -0 equals +0, and all NaNs are equal. A run's key is its first. An output of runs is optional and
// gets as many as it has room for; `output_count` is one u32, the number of all runs.

#include <optional>

#include "upsweep/monoid.hpp"
#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

struct UniqueArgs {
  View keys;
  Count count;
  View output_keys;    ///< May be `keys` itself.
  View output_indices; ///< u32s: where each run starts.
  View output_count;
  View output_offsets; ///< The same, and then where the last run ends: the offsets of Segments.
};

struct UniqueDescriptor {
  using Args = UniqueArgs;

  Type key = Type::u32;
};
using Unique = Primitive<UniqueArgs>;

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
using RunLength = Primitive<RunLengthArgs>;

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
using ReduceByKey = Primitive<ReduceByKeyArgs>;

struct ScanByKeyArgs {
  View keys;
  View values;
  View output; ///< Required, with an element for each value. May be `values` itself.
  Count count;
  SnippetArgs wgsl;
};

/// Scans each run's values, as a ScanDescriptor with the same fields would.
struct ScanByKeyDescriptor {
  using Args = ScanByKeyArgs;

  Type key = Type::u32;
  Type type = Type::u32;
  Op op = Op::add;
  std::optional<Monoid> monoid;
  bool exclusive = false;
  Transform transform;
  SnippetScope wgsl;
};
using ScanByKey = Primitive<ScanByKeyArgs>;

/// What the first three have.
template <class Descriptor>
void describe_runs(table::Builder& t, const Descriptor& d, const typename Descriptor::Args& a) {
  t.descriptor({{"key", d.key}});
  t.input("keys", a.keys, d.key);
  t.count(a.count);
  t.output_of("keys", "output_keys", a.output_keys).bounded().may_be_in_place();
  t.output_count(a.output_count);
}

inline void describe(table::Builder& t, const UniqueDescriptor& d, const UniqueArgs& a) {
  describe_runs(t, d, a);
  t.output("output_indices", a.output_indices, Type::u32).bounded();
  t.output("output_offsets", a.output_offsets, Type::u32).bounded(1);
}

inline void describe(table::Builder& t, const RunLengthDescriptor& d, const RunLengthArgs& a) {
  describe_runs(t, d, a);
  t.output("output_lengths", a.output_lengths, Type::u32).bounded();
}

inline void describe(table::Builder& t, const ReduceByKeyDescriptor& d, const ReduceByKeyArgs& a) {
  t.snippets(d.wgsl, a.wgsl);
  const auto [input, result] = t.fold(d.type, d.op, d.monoid, d.transform);
  describe_runs(t, d, a);
  t.input("values", a.values, input);
  t.output("output_values", a.output_values, result).bounded().may_be_in_place("values");
}

inline void describe(table::Builder& t, const ScanByKeyDescriptor& d, const ScanByKeyArgs& a) {
  t.snippets(d.wgsl, a.wgsl);
  const auto [input, result] = t.fold(d.type, d.op, d.monoid, d.transform);
  t.descriptor({{"key", d.key}, {"exclusive", d.exclusive}});
  t.input("keys", a.keys, d.key);
  t.input("values", a.values, input);
  t.output("output", a.output, result).may_be_in_place("values");
  t.count(a.count);
}

} // namespace upsweep
