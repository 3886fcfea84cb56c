#pragma once

#include <cstdint>

#include "core/launch.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::core {

/// How keys compare: what value/key.wgsl needs.
struct KeyOrder {
  Type type = Type::u32;
  Order order = Order::ascending;
  BitRange bits{0, 32};
  bool negated = false; ///< Floats compare by their negatives, which leaves NaN the greatest.

  std::uint32_t digits(std::uint32_t digit_bits) const;
  std::uint32_t words() const { return size_of(type) == 8 ? 2 : 1; }
  bool is_whole() const { return bits.begin == 0 && bits.end == size_of(type) * 8; }
  bool is_float() const { return info(type).kind == TypeKind::floating_point; }
  /// Sign and direction are parameters, so that their sorts share kernels.
  void attach(Launch& launch, std::uint32_t digit_bits = 8) const;
  /// The same for a kernel that needs only the keys' order, and not their documented form.
  void attach_for_sorting(Launch& launch, std::uint32_t digit_bits = 8) const;
};

/// The whole key.
inline KeyOrder whole_key(Type type, Order order = Order::ascending) {
  return {type, order, {0, size_of(type) * 8}};
}

} // namespace upsweep::core
