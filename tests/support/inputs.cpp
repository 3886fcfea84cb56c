#include "support/inputs.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

namespace upsweep::test {
namespace {

double half_to_double(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10U & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  const double magnitude = exponent == 31  ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(fraction + 1024, exponent - 25);
  return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

std::int64_t sign_extend(Type type, std::uint64_t key) {
  const std::uint32_t unused = 64 - size_of(type) * 8;
  return static_cast<std::int64_t>(key << unused) >> unused;
}

} // namespace

std::vector<std::uint64_t> random_bits(std::size_t count, std::uint64_t mask) {
  std::mt19937_64 engine{count};
  std::vector<std::uint64_t> bits(count);
  for (std::uint64_t& word : bits) word = engine() & mask;
  return bits;
}

std::vector<float> random_floats(std::size_t count, float low, float high) {
  std::mt19937 engine{static_cast<std::uint32_t>(count)};
  std::uniform_real_distribution<float> distribution{low, high};
  std::vector<float> values(count);
  for (float& value : values) value = distribution(engine);
  return values;
}

std::vector<std::uint32_t> iota(std::size_t count) {
  std::vector<std::uint32_t> values(count);
  std::iota(values.begin(), values.end(), 0U);
  return values;
}

std::vector<std::uint64_t> awkward_keys(Type type, std::size_t count) {
  const std::uint64_t sign = std::uint64_t{1} << (size_of(type) * 8 - 1);
  const std::uint64_t ones = sign | (sign - 1);
  const std::uint64_t infinity = type == Type::f16   ? 0x7c00
                                 : type == Type::f32 ? 0x7f800000
                                                     : 0x7ff0000000000000 & ones;
  const std::array<std::uint64_t, 10> special{0,
                                              sign,
                                              ones,
                                              sign - 1,
                                              1,
                                              sign + 1,
                                              infinity,
                                              sign | infinity,
                                              infinity + 1,
                                              (sign | infinity) + 2};
  std::vector<std::uint64_t> keys = random_bits(count);
  for (std::uint64_t& key : keys) {
    key = key % 61 < 12 ? special[key % 67 % special.size()] : std::rotr(key, 17) & ones;
  }
  return keys;
}

double key_value(Type type, std::uint64_t key) {
  if (info(type).kind == TypeKind::unsigned_integer) return static_cast<double>(key);
  if (info(type).kind == TypeKind::signed_integer)
    return static_cast<double>(sign_extend(type, key));
  if (type == Type::f16) return half_to_double(key);
  if (type == Type::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(key));
  return std::bit_cast<double>(key);
}

bool key_less(Type type, std::uint64_t a, std::uint64_t b) {
  if (info(type).kind == TypeKind::unsigned_integer) return a < b;
  if (info(type).kind == TypeKind::signed_integer)
    return sign_extend(type, a) < sign_extend(type, b);
  const double x = key_value(type, a);
  const double y = key_value(type, b);
  return x < y || (std::isnan(y) && !std::isnan(x));
}

std::vector<std::byte> pack_keys(Type type, const std::vector<std::uint64_t>& keys) {
  const std::size_t size = size_of(type);
  std::vector<std::byte> bytes(keys.size() * size);
  for (std::size_t i = 0; i < keys.size(); ++i) std::memcpy(&bytes[i * size], &keys[i], size);
  return bytes;
}

} // namespace upsweep::test
