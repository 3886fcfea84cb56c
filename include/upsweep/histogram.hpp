#pragma once

#include <optional>

#include "upsweep/bins.hpp"
#include "upsweep/monoid.hpp"
#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/table.hpp"

namespace upsweep {

struct HistogramArgs {
  View input;
  View output; ///< A u32 for each bin, or its weights' total.
  Count count;
  Bins bins;
  bool accumulate = false; ///< Adds to `output` instead of replacing it.
  SnippetArgs wgsl;
  std::uint32_t first_index = 0; ///< The first sample's index, to a bin function.
  View weights;                  ///< One for each sample, if the descriptor has a `weight`.
};

/// Counts the samples in each bin. NaN and samples outside the bins are not counted.
struct HistogramDescriptor {
  using Args = HistogramArgs;

  Type type = Type::f32; ///< Any. A bin function gets it widened to 32 bits, or as a vec2u.
  Binning binning = Binning::even;
  bool close_last = false; ///< The last bin includes its upper edge, as NumPy's does.
  Transform function;      ///< For Binning::function: "return u32(x) % 10u;".
  SnippetScope wgsl;
  /// The weights' type. A bin then gets their total under `op`, as a scatter-reduce gives it.
  std::optional<Type> weight;
  Op op = Op::add;
};
using Histogram = Primitive<HistogramArgs>;

inline void describe(table::Builder& t, const HistogramDescriptor& d, const HistogramArgs& a) {
  t.descriptor({{"type", d.type},
                {"binning", d.binning},
                {"close_last", d.close_last},
                {"function", d.function},
                {"weight", d.weight},
                {"op", d.op}});
  t.snippets(d.wgsl, a.wgsl);
  t.input("input", a.input, t.wgsl_type(d.function.input, d.type));
  const Type weight = d.weight.value_or(Type::u32);
  t.input("weights", a.weights, weight).only_if(d.weight.has_value());
  t.bins(a.bins, d.type);
  t.output("output", a.output, widened(weight)).length(table::Length::per_bin);
  t.count(a.count);
  t.options({{"accumulate", a.accumulate}, {"first_index", a.first_index}});
}

} // namespace upsweep
