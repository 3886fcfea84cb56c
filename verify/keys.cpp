#include "verify/keys.hpp"

#include <bit>
#include <cmath>
#include <iterator>

namespace upsweep::verify {
namespace {

double half_to_double(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10U & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  const double magnitude = exponent == 31  ? (fraction == 0 ? HUGE_VAL : NAN)
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(fraction + 1024, exponent - 25);
  return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

std::uint64_t sign_bit(Type type) { return std::uint64_t{1} << (size_of(type) * 8 - 1); }

} // namespace

std::int64_t sign_extend(Type type, std::uint64_t key) {
  const std::uint32_t unused = 64 - size_of(type) * 8;
  return static_cast<std::int64_t>(key << unused) >> unused;
}

double key_value(Type type, std::uint64_t key) {
  if (info(type).kind == TypeKind::unsigned_integer) return static_cast<double>(key);
  if (info(type).kind == TypeKind::signed_integer)
    return static_cast<double>(sign_extend(type, key));
  if (type == Type::f16) return half_to_double(key);
  if (type == Type::bf16) return key_value(Type::f32, key << 16U);
  if (type == Type::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(key));
  return std::bit_cast<double>(key);
}

std::uint64_t key_of(Type type, int number) {
  const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(number));
  if (type == Type::f64) return std::bit_cast<std::uint64_t>(static_cast<double>(number));
  if (type == Type::f32 || number == 0) return single;
  if (type == Type::bf16) return single >> 16U;
  if (type == Type::f16) return (single >> 16U & 0x8000U) | ((single << 1U >> 14U) - (112U << 10U));
  return static_cast<std::uint64_t>(number) & low_bytes(size_of(type));
}

bool key_less(Type type, std::uint64_t a, std::uint64_t b) {
  if (info(type).kind == TypeKind::unsigned_integer) return a < b;
  if (info(type).kind == TypeKind::signed_integer)
    return sign_extend(type, a) < sign_extend(type, b);
  return float_less(key_value(type, a), key_value(type, b));
}

std::uint64_t key_field(Type type, std::uint64_t key, BitRange bits) {
  if (bits.begin == bits.end) return 0;
  const std::uint64_t sign = sign_bit(type);
  std::uint64_t form = info(type).kind == TypeKind::unsigned_integer ? key : key ^ sign;
  if (info(type).kind == TypeKind::floating_point) {
    const bool is_nan = !key_less(type, key, sign - 1);
    form = is_nan ? ~std::uint64_t{0} : key_less(type, key, 0) ? ~key : key | sign;
  }
  return form << (64 - bits.end) >> (64 - bits.end + bits.begin);
}

std::uint64_t awkward_key(Type type, std::uint64_t bits) {
  const std::uint64_t sign = sign_bit(type);
  const std::uint64_t ones = low_bytes(size_of(type));
  const std::uint64_t infinity = type == Type::f16    ? 0x7c00
                                 : type == Type::bf16 ? 0x7f80
                                 : type == Type::f32  ? 0x7f800000
                                                      : 0x7ff0000000000000 & ones;
  const std::uint64_t special[] = {0,
                                   sign,
                                   ones,
                                   sign - 1,
                                   1,
                                   sign + 1,
                                   infinity,
                                   sign | infinity,
                                   infinity + 1,
                                   (sign | infinity) + 2};
  return bits % 61 < 12 ? special[bits % 67 % std::size(special)] : std::rotr(bits, 17) & ones;
}

} // namespace upsweep::verify
