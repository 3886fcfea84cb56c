#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "upsweep/type.hpp"

namespace upsweep::bench {

/// Host elements of type u8, f16 or bf16, or of a 32- or 64-bit type. Copies share the elements.
class Column {
public:
  Column() = default;
  /// The elements start uninitialised, so the threads that fill them also take their page faults.
  Column(Type type, std::size_t count)
      : type_(type), count_(count), bytes_(new std::byte[count * size_of(type)]) {}

  Type type() const { return type_; }
  std::size_t count() const { return count_; }
  std::span<std::byte> bytes() const { return {bytes_.get(), count_ * size_of(type_)}; }

  template <class T> std::span<T> as() const {
    return {reinterpret_cast<T*>(bytes_.get()), bytes().size() / sizeof(T)};
  }
  std::span<std::uint32_t> words() const { return as<std::uint32_t>(); }

  /// The bits of one element.
  std::uint64_t operator[](std::size_t i) const {
    if (size_of(type_) == 8) return as<std::uint64_t>()[i];
    if (size_of(type_) == 2) return as<std::uint16_t>()[i];
    return type_ == Type::u8 ? as<std::uint8_t>()[i] : words()[i];
  }

  /// Calls `visitor` with a span of the elements' own type, or of a 16-bit float's bits.
  template <class Visitor> auto visit(const Visitor& visitor) const {
    switch (type_) {
    case Type::u8: return visitor(as<std::uint8_t>());
    case Type::f16:
    case Type::bf16: return visitor(as<std::uint16_t>());
    case Type::i32: return visitor(as<std::int32_t>());
    case Type::f32: return visitor(as<float>());
    case Type::u64: return visitor(as<std::uint64_t>());
    case Type::i64: return visitor(as<std::int64_t>());
    case Type::f64: return visitor(as<double>());
    default: return visitor(words());
    }
  }

private:
  Type type_ = Type::u32;
  std::size_t count_ = 0;
  std::shared_ptr<std::byte[]> bytes_;
};

/// The types that files may hold.
inline constexpr Type column_types[] = {u8, f16, u32, i32, f32, u64, i64, f64};

} // namespace upsweep::bench
