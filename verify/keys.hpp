#pragma once

// Numbers of any Type, each in the low bits of a u64.

#include <cmath>
#include <cstdint>

#include "upsweep/sort.hpp"

namespace upsweep::verify {

constexpr std::uint64_t low_bytes(std::uint32_t bytes) {
  return ~std::uint64_t{0} >> (64 - 8 * bytes);
}

constexpr bool is_float(Type type) { return info(type).kind == TypeKind::floating_point; }

std::int64_t sign_extend(Type type, std::uint64_t key);

/// Rounded for 64-bit integers.
double key_value(Type type, std::uint64_t key);

/// A whole number below 2,048 in size. Integers wrap, and a bf16 keeps 8 digits.
std::uint64_t key_of(Type type, int number);

/// NaNs come last.
inline bool float_less(double x, double y) { return x < y || (std::isnan(y) && !std::isnan(x)); }

/// Whether key `a` sorts before `b` in NumPy.
bool key_less(Type type, std::uint64_t a, std::uint64_t b);

/// The documented order-preserving unsigned form, cut to the range.
std::uint64_t key_field(Type type, std::uint64_t key, BitRange bits);

/// Turns random bits into a key that is often one of the type's extremes, and for floats a zero,
/// an infinity or a NaN of either sign.
std::uint64_t awkward_key(Type type, std::uint64_t bits);

} // namespace upsweep::verify
