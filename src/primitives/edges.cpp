#include "primitives/edges.hpp"

#include <algorithm>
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

// Of a whole number in [-2^63, 2^64).
std::uint64_t twos_complement(double whole_number) {
  return whole_number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(whole_number))
                          : static_cast<std::uint64_t>(whole_number);
}

struct Sample {
  std::uint64_t bits = 0;
  bool is_exact = false;
};

Sample half_not_below(double edge) {
  // Within a power of two an f16's bits count its steps, and a carry moves on to the next.
  const double magnitude = std::min(std::abs(edge), 65536.0);
  const int exponent = magnitude < power_of_two(-14) ? -14 : std::ilogb(magnitude);
  const double steps = std::ldexp(magnitude, 10 - exponent) + (exponent + 14) * 1024.0;
  const bool overflows = magnitude > 65504 && !std::isinf(edge);
  if (edge < 0) {
    const double kept = overflows ? 0x7bff : std::floor(steps);
    return {0x8000U | static_cast<std::uint64_t>(kept), kept == steps && !overflows};
  }
  return {static_cast<std::uint64_t>(std::ceil(steps)), std::ceil(steps) == steps && !overflows};
}

// The least sample that is not below the edge, if there is one.
std::optional<Sample> not_below(Type type, double edge) {
  if (type == Type::f64) return Sample{std::bit_cast<std::uint64_t>(edge), true};
  if (type == Type::f16) return half_not_below(edge);
  if (type == Type::f32) {
    constexpr double most = std::numeric_limits<float>::max();
    auto sample = static_cast<float>(std::isinf(edge) ? edge : std::clamp(edge, -most, most));
    if (sample < edge) sample = std::nextafter(sample, std::numeric_limits<float>::infinity());
    return Sample{std::bit_cast<std::uint32_t>(sample), sample == edge};
  }
  const IntegerRange range{type};
  const double sample = std::max(std::ceil(edge), range.least);
  if (sample >= range.end) return std::nullopt;
  return Sample{twos_complement(sample), sample == edge};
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

// Edge k is low + ceil(k * span / bins), in 64-bit integers counted from `base`. A span may be
// 2^64.
EdgeTable integer_edges(Type type, double low, double high, std::uint32_t bins, double base) {
  const IntegerRange range{type};
  const auto from_base = [&](double x) { return twos_complement(x) - twos_complement(base); };
  const auto just_below = [&](double x) {
    return x == base + power_of_two(64) ? ~std::uint64_t{0} : from_base(x) - 1;
  };
  const std::uint64_t least = from_base(range.least);
  const std::uint64_t most = just_below(range.end);
  const std::uint64_t span_less_one = just_below(high) - from_base(low);
  const std::uint64_t quotient = span_less_one / bins;
  const std::uint64_t remainder = span_less_one % bins + 1;

  EdgeTable table;
  for (std::uint64_t k = 0; k <= bins; ++k) {
    const std::uint64_t edge = from_base(low) + k * quotient + (k * remainder + bins - 1) / bins;
    const bool is_above = edge > most || (k != 0 && edge <= from_base(low)); // Or it wrapped.
    const Sample sample{std::max(edge, least) + twos_complement(base), edge >= least};
    add(table, type, is_above ? std::nullopt : std::optional{sample});
  }
  return table;
}

bool are_whole(double low, double high) {
  return low == std::floor(low) && high == std::floor(high);
}

} // namespace

EdgeTable explicit_edges(Type type, std::span<const double> edges) {
  EdgeTable table;
  for (const double edge : edges) add(table, type, not_below(type, edge));
  return table;
}

EdgeTable even_edges(Type type, double low, double high, std::uint32_t bins) {
  const double base = type == Type::u64 ? 0 : -power_of_two(63);
  if (!is_float(type) && are_whole(low, high) && low >= base && high <= base + power_of_two(64)) {
    return integer_edges(type, low, high, bins, base);
  }
  // As NumPy's linspace, unless the span overflows.
  const double step = high - low < infinity ? (high - low) / bins : high / bins - low / bins;
  EdgeTable table;
  for (std::uint32_t k = 0; k < bins; ++k) {
    const volatile double distance = k * step; // Rounded apart from the sum, on every compiler.
    const double edge = distance < infinity ? low + distance : high - (bins - k) * step;
    add(table, type, not_below(type, k == 0 ? low : std::min(edge, high)));
  }
  add(table, type, not_below(type, high));
  return table;
}

std::optional<WholeWidth> whole_width(Type type, double low, double high, std::uint32_t bins) {
  if (is_float(type) || size_of(type) > 4 || !are_whole(low, high)) return std::nullopt;
  const IntegerRange range{type};
  const double span = high - low;
  if (low < range.least || low >= range.end || span >= power_of_two(32) ||
      std::fmod(span, bins) != 0) {
    return std::nullopt;
  }
  return WholeWidth{static_cast<std::uint32_t>(low - range.least),
                    static_cast<std::uint32_t>(span / bins)};
}

std::optional<Estimate> estimate_bins(Type type, double low, double high, std::uint32_t bins,
                                      double uneven) {
  const double largest = std::max(std::abs(low), std::abs(high));
  const double per_unit = bins / (high - low);
  if (size_of(type) > 4 || largest > power_of_two(60) || per_unit > power_of_two(60))
    return std::nullopt;

  // The GPU converts an integer's order-preserving unsigned form, which is rounded past 2^24.
  const double shift = is_float(type) ? 0 : -IntegerRange{type}.least;
  const double rounded_above =
      is_float(type) || largest + shift < power_of_two(24) ? 0 : largest + shift;
  // It may flush subnormal samples to zero.
  const double flushed = power_of_two(type == Type::f16 ? -14 : -126);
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

std::optional<Estimate> estimate_bins(Type type, std::span<const double> edges) {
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
