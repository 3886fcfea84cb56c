#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "upsweep/type.hpp"

namespace upsweep::bench {

/// Host elements of type u32, f32 or u64. They start uninitialised, so that the threads that fill
/// a gigabyte also take its page faults. Copies share the elements.
class Column {
public:
  Column() = default;
  Column(Type type, std::size_t count)
      : type_(type), count_(count), bytes_(new std::byte[count * size_of(type)]) {}

  Type type() const { return type_; }
  std::size_t count() const { return count_; }
  std::span<std::byte> bytes() const { return {bytes_.get(), count_ * size_of(type_)}; }

  template <class T> std::span<T> as() const {
    return {reinterpret_cast<T*>(bytes_.get()), bytes().size() / sizeof(T)};
  }

  /// Calls `visitor` with a span of the elements' own type.
  template <class Visitor> auto visit(const Visitor& visitor) const {
    if (type_ == Type::f32) return visitor(as<float>());
    if (type_ == Type::u64) return visitor(as<std::uint64_t>());
    return visitor(as<std::uint32_t>());
  }

private:
  Type type_ = Type::u32;
  std::size_t count_ = 0;
  std::shared_ptr<std::byte[]> bytes_;
};

} // namespace upsweep::bench
