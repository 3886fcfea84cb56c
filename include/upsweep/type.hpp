#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace upsweep {

/// An element's type. Elements are little-endian and packed; 8- and 16-bit ones share words. A bf16
/// is the high half of an f32.
enum class Type : std::uint8_t { u8, i8, u16, i16, f16, u32, i32, f32, u64, i64, f64, bf16 };

/// `using namespace upsweep::types` lets a descriptor say `.key = f32`.
inline namespace types {
using enum Type;
}

enum class TypeKind : std::uint8_t { unsigned_integer, signed_integer, floating_point };

struct TypeInfo {
  Type type;
  std::string_view name;
  std::uint32_t bytes;
  TypeKind kind;
  std::uint32_t fraction_bits = 0; ///< Of a float.
};

inline constexpr TypeInfo all_types[] = {
    {Type::u8, "u8", 1, TypeKind::unsigned_integer},
    {Type::i8, "i8", 1, TypeKind::signed_integer},
    {Type::u16, "u16", 2, TypeKind::unsigned_integer},
    {Type::i16, "i16", 2, TypeKind::signed_integer},
    {Type::f16, "f16", 2, TypeKind::floating_point, 10},
    {Type::u32, "u32", 4, TypeKind::unsigned_integer},
    {Type::i32, "i32", 4, TypeKind::signed_integer},
    {Type::f32, "f32", 4, TypeKind::floating_point, 23},
    {Type::u64, "u64", 8, TypeKind::unsigned_integer},
    {Type::i64, "i64", 8, TypeKind::signed_integer},
    {Type::f64, "f64", 8, TypeKind::floating_point, 52},
    {Type::bf16, "bf16", 2, TypeKind::floating_point, 7},
};

constexpr bool is_valid(Type type) { return type <= Type::bf16; }
constexpr const TypeInfo& info(Type type) { return all_types[static_cast<int>(type)]; }
constexpr std::uint32_t size_of(Type type) { return info(type).bytes; }
constexpr std::string_view name(Type type) { return info(type).name; }

/// What snippets, scans and reductions make of a number: 8- and 16-bit ones become 32-bit.
constexpr Type widened(Type type) {
  constexpr Type words[] = {Type::u32, Type::i32, Type::f32}; // By TypeKind.
  return is_valid(type) && size_of(type) < 4 ? words[static_cast<int>(info(type).kind)] : type;
}

/// The bits of a float type's positive infinity.
constexpr std::uint64_t infinity_bits(Type type) {
  return (std::uint64_t{1} << (8 * size_of(type) - 1)) -
         (std::uint64_t{1} << info(type).fraction_bits);
}

/// The Type of a C++ number.
template <class T>
  requires(std::is_arithmetic_v<T> && sizeof(T) <= 8)
inline constexpr Type type_of = [] {
  const TypeKind kind = std::is_floating_point_v<T> ? TypeKind::floating_point
                        : std::is_signed_v<T>       ? TypeKind::signed_integer
                                                    : TypeKind::unsigned_integer;
  const TypeInfo* entry = all_types;
  while (entry->bytes != sizeof(T) || entry->kind != kind) ++entry;
  return entry->type;
}();

/// The size of an element that is only moved, such as a sort's value: a Type or a byte count.
struct Payload {
  std::uint32_t bytes = 0; ///< A multiple of 4. Zero means that there is none.

  constexpr Payload() = default;
  constexpr Payload(std::uint32_t size) : bytes(size) {}
  constexpr Payload(Type type) : bytes(is_valid(type) ? size_of(type) : ~0U) {}
};

} // namespace upsweep
