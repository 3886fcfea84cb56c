#pragma once

#include <concepts>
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
  even,      ///< Edge k is low + k * (high - low) / count. The manual says when that is exact.
  edges,     ///< Bin k runs from edge k to edge k + 1.
  bit_field, ///< The bin is a field of the sample's order-preserving unsigned form, as in a sort.
  function,  ///< A WGSL snippet returns the bin as a u32.
};

/// An edge or the end of a range: any f64 or any integer of up to 64 bits, held exactly.
struct Bound {
  double nearest = 0;
  double rest = 0; ///< What an integer past 2^53 has over `nearest`.

  constexpr Bound() = default;
  constexpr Bound(double number) : nearest(number) {}
  template <std::integral T> constexpr Bound(T integer) : nearest(static_cast<double>(integer)) {
    if constexpr (sizeof(T) == 8) {
      const T low = integer % 4096; // Both parts fit an f64.
      rest = static_cast<double>(integer - low) - nearest + static_cast<double>(low);
    }
  }
  constexpr operator double() const { return nearest; }
};

/// A list of edges, which any vector of numbers converts to.
struct Edges : std::vector<Bound> {
  using std::vector<Bound>::vector;
  template <std::convertible_to<Bound> T>
  Edges(const std::vector<T>& numbers) : std::vector<Bound>(numbers.begin(), numbers.end()) {}
};

/// One call's bins.
struct Bins {
  std::uint32_t count = 0; ///< A power of two for a bit field. Host `edges` imply it.
  Bound low;               ///< Even bins.
  Bound high;
  Edges edges;                 ///< count + 1 edges, none less than the one before.
  View gpu_edges;              ///< Or the same on the GPU, of the samples' type.
  std::uint32_t first_bit = 0; ///< Of a bit field.
};

constexpr table::Shape make_shape(Bound* /*type*/) { return {table::Kind::bound}; }
constexpr table::Shape make_shape(Edges* /*type*/) {
  return table::make_shape(static_cast<std::vector<Bound>*>(nullptr));
}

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
