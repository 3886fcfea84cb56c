#include "primitives/key_order.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace upsweep::core {

std::uint32_t KeyOrder::digits(std::uint32_t digit_bits) const {
  return ceil_div(bits.end - bits.begin, digit_bits);
}

void KeyOrder::attach(Launch& launch, std::uint32_t digit_bits) const {
  // All of these are of the key's highest word.
  const std::uint32_t width = std::min(size_of(type), 4U) * 8;
  const std::uint32_t sign = 1U << (width - 1);
  const std::uint32_t ones = sign | (sign - 1);
  const std::uint32_t infinity = type == Type::f16   ? 0x7c00
                                 : type == Type::f32 ? 0x7f800000
                                                     : 0x7ff00000;
  const std::uint32_t reverse = order == Order::descending ? ones : 0;
  const TypeKind kind = info(type).kind;
  launch.constant("RADIX_BITS", digit_bits)
      .constant("NEGATION", negated ? sign : 0)
      .flag("WIDE_KEYS", size_of(type) == 8)
      .flag("FLOAT_KEYS", kind == TypeKind::floating_point)
      .param("begin_bit", bits.begin)
      .param("end_bit", bits.end)
      .param("sign", sign)
      .param("ones", ones)
      .param("infinity", infinity)
      .param("flip", kind == TypeKind::signed_integer ? sign ^ reverse : reverse)
      .param("flip_low", reverse);
}

} // namespace upsweep::core
