#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace upsweep::core {

template <std::unsigned_integral T> constexpr T ceil_div(T value, std::type_identity_t<T> divisor) {
  return value / divisor + (value % divisor == 0 ? 0 : 1);
}

/// The least b for which 2^b is at least `length`.
constexpr std::uint32_t bits_for(std::uint32_t length) {
  return static_cast<std::uint32_t>(std::countr_zero(std::bit_ceil(length)));
}

template <std::unsigned_integral T> constexpr T round_up(T value, std::type_identity_t<T> step) {
  return ceil_div(value, step) * step;
}

template <std::unsigned_integral T> constexpr T round_down(T value, std::type_identity_t<T> step) {
  return value / step * step;
}

} // namespace upsweep::core
