#pragma once

#include <cstdint>
#include <string_view>

#include "core/plan.hpp"

namespace upsweep::core {

/// A checked run of elements in an argument, in scratch or among the parameters. A
/// default-constructed one stands for an optional argument that was left out.
struct Array {
  std::string_view name; ///< For error messages.
  BufferId buffer;
  std::uint64_t buffer_size = 0;
  std::uint64_t offset = 0;
  std::uint32_t bytes = 0; ///< Of one element: 1, 2 or a multiple of 4.
  std::uint32_t stride = 0;
  std::uint32_t length = 0;

  explicit operator bool() const { return buffer.kind != BufferId::Kind::none; }
  bool narrow() const { return bytes < 4; }
  bool packed() const { return stride == bytes; }
  std::uint32_t words() const { return narrow() ? 1 : bytes / 4; }
  /// One past the last byte.
  std::uint64_t end() const {
    return length == 0 ? offset : offset + std::uint64_t{length - 1} * stride + bytes;
  }
  Array slice(std::uint32_t first, std::uint32_t count) const {
    Array part = *this;
    part.offset += std::uint64_t{first} * stride;
    part.length = count;
    return part;
  }
  /// So many bytes of each element, from byte `first` of it.
  Array field(std::uint32_t first, std::uint32_t size) const {
    return {name, buffer, buffer_size, offset + first, size, stride, length};
  }
};

/// Whether both are present and element i of one is element i of the other.
inline bool same_place(const Array& a, const Array& b) {
  return a && a.buffer == b.buffer && a.offset == b.offset && a.bytes == b.bytes &&
         a.stride == b.stride;
}

/// Whether they may share a byte. Different fields of one array of structs do not.
inline bool overlap(const Array& a, const Array& b) {
  if (a.buffer != b.buffer || a.length == 0 || b.length == 0) return false;
  if (a.end() <= b.offset || b.end() <= a.offset) return false;
  if (a.stride != b.stride) return true;
  const Array& first = a.offset <= b.offset ? a : b;
  const Array& second = a.offset <= b.offset ? b : a;
  const std::uint64_t phase = (second.offset - first.offset) % a.stride;
  return phase < first.bytes || phase + second.bytes > a.stride;
}

} // namespace upsweep::core
