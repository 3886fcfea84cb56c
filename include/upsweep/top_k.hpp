#pragma once

#include <cstdint>

#include "upsweep/program.hpp"
#include "upsweep/snippet.hpp"
#include "upsweep/table.hpp"
#include "upsweep/view.hpp"

namespace upsweep {

struct TopKArgs {
  static constexpr std::uint32_t left_out = ~0U;

  View keys;
  Count count;
  std::uint32_t k = left_out; ///< Required.
  /// Zero for one array. Otherwise each row of this length gets its own k results.
  std::uint32_t row_length = 0;
  View output_keys;    ///< Optional: k for each row.
  View output_indices; ///< Optional: k u32s for each row, counted from the row's start.
  /// Optional: a u32, clamped to `k`. Only so many of each row's k results are written.
  View gpu_k;
  SnippetArgs wgsl;
};

/// The first k keys of a stable sort, best first: ties go to the lowest index, and NaN is greatest.
/// k may not exceed the count or the row length. If a GPU count or a short last row has fewer
/// than k keys, only so many results are written.
struct TopKDescriptor {
  using Args = TopKArgs;

  Type key = Type::f32;
  bool largest = true;
  Transform transform; ///< Computes each key from an element of `keys`, as that is read.
  SnippetScope wgsl;
};
using TopK = Primitive<TopKArgs>;

struct NthElementArgs {
  static constexpr std::uint32_t left_out = ~0U;

  View keys;
  Count count;
  std::uint32_t n = left_out; ///< Counted from zero. Either this or `gpu_n` is required.
  /// Zero for one array. Otherwise each row of this length gets its own result.
  std::uint32_t row_length = 0;
  View output_keys;    ///< Optional: one for each row.
  View output_indices; ///< Optional: a u32 for each row, counted from the row's start.
  View gpu_n;          ///< A u32.
  SnippetArgs wgsl;
};

/// The key that a stable sort would put at place n, and its index. NaN is greatest. `n` must be
/// below the count or the row length. A `gpu_n` that is not, or a GPU count or a short last row
/// that has no such place, gives the last key. Without keys, nothing is written.
struct NthElementDescriptor {
  using Args = NthElementArgs;

  Type key = Type::f32;
  bool largest = false; ///< Places count from the largest key.
  Transform transform;  ///< Computes each key from an element of `keys`, as that is read.
  SnippetScope wgsl;
};
using NthElement = Primitive<NthElementArgs>;

/// What top-k and the n-th element share.
template <class Descriptor>
void describe_selection(table::Builder& t, const Descriptor& d,
                        const typename Descriptor::Args& a) {
  t.descriptor({{"key", d.key}, {"largest", d.largest}, {"transform", d.transform}});
  t.snippets(d.wgsl, a.wgsl);
  t.input("keys", a.keys, t.wgsl_type(d.transform.input, d.key));
  t.count(a.count);
  if (d.transform.body.empty()) {
    t.output_of("keys", "output_keys", a.output_keys);
  } else {
    t.output("output_keys", a.output_keys, d.key);
  }
  t.length(table::Length::k_per_row).optional();
  t.output("output_indices", a.output_indices, Type::u32);
  t.length(table::Length::k_per_row).optional();
}

inline void describe(table::Builder& t, const TopKDescriptor& d, const TopKArgs& a) {
  describe_selection(t, d, a);
  t.k_per_row(a.k, a.row_length);
  t.input("gpu_k", a.gpu_k, Type::u32).length(table::Length::one).optional();
}

inline void describe(table::Builder& t, const NthElementDescriptor& d, const NthElementArgs& a) {
  describe_selection(t, d, a);
  t.options({{"n", a.n}});
  t.one_per_row(a.row_length);
  t.input("gpu_n", a.gpu_n, Type::u32).length(table::Length::one).optional();
}

} // namespace upsweep
