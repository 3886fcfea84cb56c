#include "primitives/key_order.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace upsweep::core {

std::uint32_t KeyOrder::digits(std::uint32_t digit_bits) const {
  return ceil_div(bits.end - bits.begin, digit_bits);
}

void KeyOrder::attach(Launch& launch, std::uint32_t digit_bits) const {
  // All of these are of the key's highest word.
  const std::uint32_t width = std::min(size_of(type), 4U) * 8;
  const std::uint32_t sign = 1U << (width - 1);
  const std::uint32_t ones = sign | (sign - 1);
  const auto infinity =
      static_cast<std::uint32_t>(infinity_bits(type) >> (8 * size_of(type) - width));
  const std::uint32_t reverse = order == Order::descending ? ones : 0;
  launch.constant("RADIX_BITS", digit_bits)
      .constant("KEY_WORDS", words())
      .constant("NEGATION", negated ? sign : 0)
      .choose("value/key", cat(size_of(type) == 8 ? "wide_" : "", is_float() ? "float" : "integer"))
      .param("begin_bit", bits.begin)
      .param("end_bit", bits.end)
      .param("sign", sign)
      .param("ones", ones)
      .param("infinity", infinity)
      .param("flip", info(type).kind == TypeKind::signed_integer ? sign ^ reverse : reverse)
      .param("flip_low", reverse);
  if (words() == 1) return;
  const auto below = [](std::uint32_t bit) { return bit < 64 ? (1ULL << bit) - 1 : ~0ULL; };
  const std::uint64_t field = below(bits.end) & ~below(bits.begin);
  launch.param("field_low", static_cast<std::uint32_t>(field))
      .param("field_high", static_cast<std::uint32_t>(field >> 32U));
}

void KeyOrder::attach_for_sorting(Launch& launch, std::uint32_t digit_bits) const {
  attach(launch, digit_bits);
  if (is_float() && is_whole() && size_of(type) <= 4) launch.choose("value/key", "whole_float");
}

} // namespace upsweep::core
