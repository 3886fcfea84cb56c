#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "support/device.hpp"

namespace upsweep::test {

using Bytes = std::vector<std::byte>;

inline constexpr std::byte poison{0xa5};

template <class T> Bytes to_bytes(const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span{values});
  return {bytes.begin(), bytes.end()};
}

template <class T> std::vector<T> from_bytes(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

/// Bytes on the GPU, between guards of poison.
class Guarded {
public:
  /// The contents start `shift` bytes past a multiple of 256.
  explicit Guarded(const Bytes& contents, std::uint32_t shift = 0);
  template <class T>
  explicit Guarded(const std::vector<T>& values, std::uint32_t shift = 0)
      : Guarded(to_bytes(values), shift) {}
  /// An output, filled with poison.
  static Guarded poisoned(std::size_t size, std::uint32_t shift = 0) {
    return Guarded{Bytes(size, poison), shift};
  }

  View view() const { return buffer_.view(offset_, size_); }
  operator View() const { return view(); }
  GpuCount as_count(std::uint64_t capacity = whole) const { return {buffer_, offset_, capacity}; }

  /// Fails the test if a guard changed.
  Bytes bytes() const;
  template <class T> std::vector<T> read() const { return from_bytes<T>(bytes()); }
  /// The first `count` elements. Fails the test unless all after them are still poison.
  template <class T> std::vector<T> read(std::size_t count) const {
    return from_bytes<T>(prefix(count * sizeof(T)));
  }

private:
  Bytes prefix(std::size_t size) const;

  host::DeviceBuffer buffer_;
  std::uint64_t offset_;
  std::uint64_t size_;
};

/// A call's count: the number itself, or a GpuCount of it with the given capacity.
class TestCount {
public:
  TestCount(std::uint32_t count, std::optional<std::uint32_t> gpu_capacity);
  operator Count() const { return count_; }

private:
  std::optional<Guarded> word_;
  Count count_;
};

} // namespace upsweep::test
