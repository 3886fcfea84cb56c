#pragma once

#include <cstdint>

#include "upsweep/program.hpp"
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
};

/// The first k keys of a stable sort, best first: ties go to the lowest index, and NaN is greatest.
/// k may not exceed the count or the row length. If a GPU count or a short last row has fewer
/// than k keys, only so many results are written.
struct TopKDescriptor {
  using Args = TopKArgs;

  Type key = Type::f32;
  bool largest = true;
};
using TopK = Primitive<TopKArgs>;

inline void describe(table::Builder& t, const TopKDescriptor& d, const TopKArgs& a) {
  using enum table::Length;
  t.descriptor({{"key", d.key}, {"largest", d.largest}});
  t.input("keys", a.keys, d.key);
  t.count(a.count);
  t.k_per_row(a.k, a.row_length);
  t.input("gpu_k", a.gpu_k, Type::u32).length(one).optional();
  t.output_of("keys", "output_keys", a.output_keys).length(k_per_row).optional();
  t.output("output_indices", a.output_indices, Type::u32).length(k_per_row).optional();
}

} // namespace upsweep
