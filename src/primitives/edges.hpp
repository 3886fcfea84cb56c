#pragma once

// The host's side of value/bin.wgsl: edges as the samples' own type, so that the GPU compares
// exactly.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "upsweep/bins.hpp"

namespace upsweep::core {

struct EdgeTable {
  /// For each edge the least sample that is not below it, in 1 or 2 words. Edges above every sample
  /// are left out.
  std::vector<std::uint32_t> words;
  std::uint32_t count = 0;
  bool last_is_exact = false; ///< Whether a sample can equal the last edge.
};

/// Compares exactly. False if either is NaN.
inline bool at_most(Bound a, Bound b) {
  return a.nearest < b.nearest || (a.nearest == b.nearest && a.rest <= b.rest);
}

/// The edges must not fall, nor be NaN.
EdgeTable explicit_edges(Type type, std::span<const Bound> edges);

/// Requires low < high, both finite.
EdgeTable even_edges(Type type, Bound low, Bound high, std::uint32_t bins);

/// Even bins over integers need no table if their width is whole and their span is below 2^32.
struct WholeWidth {
  std::uint64_t low = 0; ///< In order-preserving unsigned form.
  std::uint32_t width = 0;
};
std::optional<WholeWidth> whole_width(Type type, Bound low, Bound high, std::uint32_t bins);

/// In f32, (sample - origin) * scale + bias is a sample's place among even bins, in fixed point,
/// plus `margin`.
struct Estimate {
  float origin = 0;
  float scale = 0;
  float bias = 0;
  std::uint32_t fraction_bits = 0;
  std::uint32_t margin = 0; ///< Bounds the error, in fixed point; at most half a bin.
  std::uint32_t reach = 0;  ///< Edges on either side of the nearest that may decide a bin.
};

/// Nothing for 64-bit integers, or if the range does not suit f32. Edges may be `uneven` by so
/// many bins.
std::optional<Estimate> estimate_bins(Type type, double low, double high, std::uint32_t bins,
                                      double uneven = 0);

/// The same for sorted edges that are even but for rounding, as NumPy's are.
std::optional<Estimate> estimate_bins(Type type, std::span<const Bound> edges);

} // namespace upsweep::core
