#pragma once

#include <cstdint>
#include <optional>

#include "upsweep/monoid.hpp"
#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

/// Cuts `count` elements into segments, by offsets or into rows.
///
/// Segment s runs from offsets[s] to offsets[s + 1], and may be empty. The offsets should rise from
/// 0 to the number of elements. Offsets past that are clamped, and elements before the first offset
/// or after the last are a segment of their own, which a reduction leaves out. Offsets out of order
/// give unspecified values in the outputs, and nothing worse.
struct Segments {
  View offsets;                 ///< count + 1 u32s.
  Count count;                  ///< Of segments.
  std::uint32_t row_length = 0; ///< Instead of offsets. The last row may be shorter.
};

struct SegmentedScanArgs {
  View input;
  View output; ///< May be `input` itself.
  Count count;
  Segments segments;
  SnippetArgs wgsl;
};

/// Scans each segment, as a ScanDescriptor with the same fields would. Indices, for transforms,
/// argmin and argmax, count from the start of the whole input.
struct SegmentedScanDescriptor {
  using Args = SegmentedScanArgs;

  Type type = Type::u32;
  Op op = Op::add;
  std::optional<Monoid> monoid;
  bool exclusive = false;
  Transform transform;
  SnippetScope wgsl;
};
using SegmentedScan = Primitive<SegmentedScanArgs>;

struct SegmentedReduceArgs {
  View input;
  View output; ///< An element for each segment; the identity for an empty one.
  Count count;
  Segments segments;
  SnippetArgs wgsl;
};

struct SegmentedReduceDescriptor {
  using Args = SegmentedReduceArgs;

  Type type = Type::u32;
  Op op = Op::add;
  std::optional<Monoid> monoid;
  Transform transform;
  SnippetScope wgsl;
};
using SegmentedReduce = Primitive<SegmentedReduceArgs>;

struct SegmentedSortArgs {
  View keys;
  View values;
  Count count;
  Segments segments;
  View output_keys;    ///< By default `keys`: in place.
  View output_values;  ///< By default `values`: in place.
  View output_indices; ///< They count from the start of the whole input.
  std::optional<BitRange> bits;
};

/// Sorts each segment, as a SortDescriptor with the same fields would.
struct SegmentedSortDescriptor {
  using Args = SegmentedSortArgs;

  Type key = Type::u32;
  Payload value;
  SortOutput output = SortOutput::keys;
  Order order = Order::ascending;
  bool nan_last = false;
};
using SegmentedSort = Primitive<SegmentedSortArgs>;

inline table::Record describe(const Segments& s) {
  return {"Segments", {{"offsets", s.offsets}, {"count", s.count}, {"row_length", s.row_length}}};
}

inline void describe(table::Builder& t, const SegmentedScanDescriptor& d,
                     const SegmentedScanArgs& a) {
  t.snippets(d.wgsl, a.wgsl);
  const auto [input, result] = t.fold(d.type, d.op, d.monoid, d.transform);
  t.descriptor({{"exclusive", d.exclusive}});
  t.input("input", a.input, input);
  t.segments(a.segments);
  t.output("output", a.output, result).may_be_in_place("input");
  t.count(a.count);
}

inline void describe(table::Builder& t, const SegmentedReduceDescriptor& d,
                     const SegmentedReduceArgs& a) {
  t.snippets(d.wgsl, a.wgsl);
  const auto [input, result] = t.fold(d.type, d.op, d.monoid, d.transform);
  t.input("input", a.input, input);
  t.segments(a.segments);
  t.output("output", a.output, result).length(table::Length::per_segment);
  t.count(a.count);
}

inline void describe(table::Builder& t, const SegmentedSortDescriptor& d,
                     const SegmentedSortArgs& a) {
  t.segments(a.segments);
  describe_reordering(t, d, a, d.key);
  t.descriptor({{"order", d.order}, {"nan_last", d.nan_last}});
  t.options({{"bits", a.bits}});
}

} // namespace upsweep
