#pragma once

#include <cstdint>
#include <vector>

#include "upsweep/reflect.hpp"
#include "upsweep/view.hpp"

namespace upsweep {

/// The most bins of a histogram or a multisplit.
inline constexpr std::uint32_t max_bins = 1U << 24U;

/// How a sample finds its bin. Bins are half-open, and a sample is compared with their edges
/// exactly, whatever its type.
enum class Binning : std::uint8_t {
  even,      ///< Edge k is low + k * (high - low) / count: exact for integers, else in f64.
  edges,     ///< Bin k runs from edge k to edge k + 1.
  bit_field, ///< The bin is a field of the sample's order-preserving unsigned form, as in a sort.
  function,  ///< A WGSL snippet returns the bin as a u32.
};

/// One call's bins.
struct Bins {
  std::uint32_t count = 0; ///< A power of two for a bit field. Host `edges` imply it.
  double low = 0;          ///< Even bins.
  double high = 0;
  std::vector<double> edges;   ///< count + 1 edges, none less than the one before.
  View gpu_edges;              ///< Or the same on the GPU, of the samples' type.
  std::uint32_t first_bit = 0; ///< Of a bit field.
};

inline table::Choice describe(Binning /*type*/) {
  return {"Binning", {"even", "edges", "bit-field", "function"}};
}

inline table::Record describe(const Bins& b) {
  return {"Bins",
          {{"count", b.count},
           {"low", b.low},
           {"high", b.high},
           {"edges", b.edges},
           {"gpu_edges", b.gpu_edges},
           {"first_bit", b.first_bit}}};
}

} // namespace upsweep
