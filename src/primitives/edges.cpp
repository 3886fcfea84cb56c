#include "primitives/edges.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace upsweep::core {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

bool is_float(Type type) { return info(type).kind == TypeKind::floating_point; }
double power_of_two(int exponent) { return std::ldexp(1.0, exponent); }

// An integer type holds [least, end).
struct IntegerRange {
  double least;
  double end;

  explicit IntegerRange(Type type) {
    const int bits = static_cast<int>(size_of(type)) * 8;
    const bool is_signed = info(type).kind == TypeKind::signed_integer;
    least = is_signed ? -power_of_two(bits - 1) : 0;
    end = power_of_two(is_signed ? bits - 1 : bits);
  }
};

struct Sample {
  std::uint64_t bits = 0;
  bool is_exact = false;
};

// The exponent of a 16- or 32-bit float type's least normal number.
int least_exponent(Type type) { return type == Type::f16 ? -14 : -126; }

Sample half_not_below(Type type, double edge) {
  const std::uint64_t sign = edge < 0 ? 0x8000 : 0;
  const std::uint64_t end = infinity_bits(type);
  if (std::isinf(edge)) return {sign | end, true};
  // Within a power of two a float's bits count its steps, and a carry moves on to the next.
  const int fraction_bits = static_cast<int>(info(type).fraction_bits);
  const int exponent = std::ilogb(std::max(std::abs(edge), power_of_two(least_exponent(type))));
  const double steps = std::ldexp(edge, fraction_bits - exponent);
  const auto bits = static_cast<std::uint64_t>(
      std::abs(std::ceil(steps)) + std::ldexp(exponent - least_exponent(type), fraction_bits));
  return {sign | std::min(bits, edge < 0 ? end - 1 : end), std::ceil(steps) == steps && bits < end};
}

// A fixed-point number: digits in base 2^32, worth 2^32, 1 and 2^-32. The first has the sign.
using Fixed = std::array<std::int64_t, 3>;
constexpr std::int64_t base = std::int64_t{1} << 32U;

// Brings the lower digits into [0, base).
Fixed carried(Fixed x) {
  for (const int digit : {2, 1}) {
    x[digit - 1] += x[digit] >> 32U;
    x[digit] &= base - 1;
  }
  return x;
}

// Rounds up to a multiple of 2^-32. The magnitude is at most 2^90.
Fixed to_fixed(Bound x) {
  const auto high = static_cast<std::int64_t>(x.nearest / base);
  const double rest = x.nearest - static_cast<double>(high) * base;
  const auto units = static_cast<std::int64_t>(rest);
  const double fraction = std::ceil((rest - static_cast<double>(units)) * base);
  return carried(
      {high, units + static_cast<std::int64_t>(x.rest), static_cast<std::int64_t>(fraction)});
}

bool fits_fixed(Bound x) {
  return std::abs(x.nearest) <= 0x1p90 && x.nearest * base == std::floor(x.nearest * base);
}

std::optional<Sample> integer_not_below(Type type, const Fixed& edge) {
  const bool is_signed = info(type).kind == TypeKind::signed_integer;
  const std::uint32_t bits = 8 * size_of(type) - (is_signed ? 1 : 0);
  const Fixed end =
      bits < 32 ? Fixed{0, std::int64_t{1} << bits} : Fixed{std::int64_t{1} << (bits - 32)};
  const Fixed least = is_signed ? carried({-end[0], -end[1]}) : Fixed{};
  const Fixed sample = std::max(carried({edge[0], edge[1] + (edge[2] != 0 ? 1 : 0)}), least);
  if (sample >= end) return std::nullopt;
  return Sample{static_cast<std::uint64_t>(sample[0]) << 32U |
                    static_cast<std::uint64_t>(sample[1]),
                sample == edge};
}

Sample float_not_below(Type type, double edge) {
  if (type == Type::f64) return {std::bit_cast<std::uint64_t>(edge), true};
  if (size_of(type) == 2) return half_not_below(type, edge);
  constexpr double most = std::numeric_limits<float>::max();
  auto sample = static_cast<float>(std::isinf(edge) ? edge : std::clamp(edge, -most, most));
  if (sample < edge) sample = std::nextafter(sample, std::numeric_limits<float>::infinity());
  return {std::bit_cast<std::uint32_t>(sample), sample == edge};
}

// The least sample that is not below the edge, if there is one.
std::optional<Sample> not_below(Type type, Bound edge) {
  if (is_float(type)) {
    const Sample sample = float_not_below(
        type, edge.rest > 0 ? std::nextafter(edge.nearest, infinity) : edge.nearest);
    return Sample{sample.bits, sample.is_exact && edge.rest == 0};
  }
  if (std::abs(edge.nearest) > 0x1p65) edge = std::copysign(0x1p65, edge.nearest);
  auto sample = integer_not_below(type, to_fixed(edge));
  if (sample && !fits_fixed(edge)) sample->is_exact = false;
  return sample;
}

void add(EdgeTable& table, Type type, const std::optional<Sample>& sample) {
  table.last_is_exact = sample && sample->is_exact;
  if (!sample) return;
  const std::uint32_t bytes = size_of(type);
  table.words.push_back(static_cast<std::uint32_t>(sample->bits) &
                        (bytes < 4 ? (1U << bytes * 8) - 1 : ~0U));
  if (bytes == 8) table.words.push_back(static_cast<std::uint32_t>(sample->bits >> 32U));
  ++table.count;
}

// Edge k is low + k * (high - low) / bins, by long division, rounded up in the last digit.
EdgeTable integer_edges(Type type, const Fixed& low, const Fixed& high, std::int64_t bins) {
  Fixed step = carried({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
  std::int64_t remainder = 0;
  for (std::int64_t& digit : step) {
    digit += remainder * base;
    remainder = digit % bins;
    digit /= bins;
  }
  EdgeTable table;
  for (std::int64_t k = 0; k <= bins; ++k) {
    const Fixed edge{low[0] + k * step[0], low[1] + k * step[1],
                     low[2] + k * step[2] + (k * remainder + bins - 1) / bins};
    add(table, type, integer_not_below(type, carried(edge)));
  }
  return table;
}

bool are_whole(double low, double high) {
  return low == std::floor(low) && high == std::floor(high);
}

} // namespace

EdgeTable explicit_edges(Type type, std::span<const Bound> edges) {
  EdgeTable table;
  for (const Bound edge : edges) add(table, type, not_below(type, edge));
  return table;
}

EdgeTable even_edges(Type type, Bound low, Bound high, std::uint32_t bins) {
  if (!is_float(type) && fits_fixed(low) && fits_fixed(high)) {
    return integer_edges(type, to_fixed(low), to_fixed(high), bins);
  }
  // As NumPy's linspace, unless the span overflows.
  const double step = high - low < infinity ? (high - low) / bins : high / bins - low / bins;
  EdgeTable table;
  for (std::uint32_t k = 0; k < bins; ++k) {
    const volatile double distance = k * step; // Rounded apart from the sum, on every compiler.
    const Bound edge = distance < infinity ? low + distance : high - (bins - k) * step;
    const bool inside = k != 0 && at_most(low, edge);
    add(table, type, not_below(type, !inside ? low : at_most(edge, high) ? edge : high));
  }
  add(table, type, not_below(type, high));
  return table;
}

std::optional<WholeWidth> whole_width(Type type, Bound low, Bound high, std::uint32_t bins) {
  if (is_float(type) || low.rest != 0 || high.rest != 0 || !are_whole(low, high))
    return std::nullopt;
  const IntegerRange range{type};
  const double span = high - low;
  if (low < range.least || low >= range.end || span >= power_of_two(32) ||
      std::fmod(span, bins) != 0) {
    return std::nullopt;
  }
  const auto bits =
      low < 0 ? 0 - static_cast<std::uint64_t>(-low) : static_cast<std::uint64_t>(low);
  return WholeWidth{bits + static_cast<std::uint64_t>(-range.least),
                    static_cast<std::uint32_t>(span / bins)};
}

std::optional<Estimate> estimate_bins(Type type, double low, double high, std::uint32_t bins,
                                      double uneven) {
  const double largest = std::max(std::abs(low), std::abs(high));
  const double per_unit = bins / (high - low);
  if ((size_of(type) > 4 && !is_float(type)) || largest > power_of_two(60) ||
      per_unit > power_of_two(60))
    return std::nullopt;

  // The GPU converts an i32, or another integer's order-preserving unsigned form. Past 2^24 that
  // rounds.
  const double shift = is_float(type) || type == Type::i32 ? 0 : -IntegerRange{type}.least;
  const bool rounds = type == Type::f64 || (!is_float(type) && largest + shift >= power_of_two(24));
  const double rounded_above = rounds ? largest + shift : 0;
  // It may flush subnormal samples to zero.
  const double flushed = power_of_two(least_exponent(type));
  const auto origin = static_cast<float>(low + shift);
  const double bias = (origin - (low + shift)) * per_unit;
  // Each of five f32 operations may be off by a unit in the last place, and each edge by a few in
  // f64.
  const double error =
      uneven + (bins + std::abs(bias)) * power_of_two(-20) +
      (rounded_above * power_of_two(-22) + (largest + shift) * power_of_two(-50) + 2 * flushed) *
          per_unit;
  if (error >= bins) return std::nullopt;

  const int fraction_bits = std::min(16, 29 - static_cast<int>(std::bit_width(bins)));
  const double unit = power_of_two(fraction_bits);
  const auto margin = static_cast<std::uint32_t>(std::min(error * unit + 2, unit / 2));
  return Estimate{origin,
                  static_cast<float>(per_unit * unit),
                  static_cast<float>(bias * unit + margin),
                  static_cast<std::uint32_t>(fraction_bits),
                  margin,
                  margin < unit / 2 ? 0 : static_cast<std::uint32_t>(error) + 2};
}

std::optional<Estimate> estimate_bins(Type type, std::span<const Bound> edges) {
  const double low = edges.front();
  const double span = edges.back() - low;
  if (!std::isfinite(span) || span == 0) return std::nullopt;
  const auto bins = static_cast<std::uint32_t>(edges.size() - 1);
  double uneven = 0;
  for (std::uint32_t k = 1; k < bins; ++k)
    uneven = std::max(uneven, std::abs((edges[k] - low) / span * bins - k));
  if (uneven > 0.01) return std::nullopt;
  return estimate_bins(type, low, edges.back(), bins, uneven);
}

} // namespace upsweep::core
