#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

#include "upsweep/type.hpp"

struct WGPUBufferImpl;

namespace upsweep {

/// The same type as WGPUBuffer, spelled without webgpu.h so that planning needs no WebGPU.
using Buffer = WGPUBufferImpl*;

/// The most elements that one call takes.
inline constexpr std::uint32_t max_count = (1U << 30U) - 1;

/// "As much as there is", for a view's size and a count's capacity.
inline constexpr std::uint64_t whole = ~std::uint64_t{0};

/// Elements in a buffer with Storage usage. Views of one buffer may be neighbours, or interleave
/// with equal strides. An output may not overlap another argument, except its own input exactly.
struct View {
  Buffer buffer = nullptr;
  std::uint64_t offset = 0;   ///< Bytes; a multiple of 4, or of the element's size if smaller.
  std::uint64_t size = whole; ///< Bytes from `offset` that the call may use.
  std::uint32_t stride = 0;   ///< Bytes from one element to the next; zero means packed.

  View() = default;
  View(Buffer in, std::uint64_t at = 0, std::uint64_t bytes = whole)
      : buffer(in), offset(at), size(bytes) {}

  /// One field of an array of structs: `View{particles, offsetof(P, z)}.strided(sizeof(P))`.
  View strided(std::uint32_t bytes) const {
    View view = *this;
    view.stride = bytes;
    return view;
  }
  explicit operator bool() const { return buffer != nullptr; }
  bool operator==(const View&) const = default;
};

/// A stand-in for a buffer that does not exist yet, for Primitive::scratch() only. Equal `id`s
/// are the same buffer.
inline Buffer placeholder(std::uint16_t id) {
  return reinterpret_cast<Buffer>(std::uintptr_t{id} + 1); // NOLINT(performance-no-int-to-ptr)
}

/// A u32 in a Storage buffer, read when the call runs and clamped to `capacity`.
struct GpuCount {
  Buffer buffer = nullptr;
  std::uint64_t offset = 0;       ///< Bytes; a multiple of 4.
  std::uint64_t capacity = whole; ///< Elements; by default, what the shortest input holds.

  /// So that the count one call writes is the count the next call reads.
  operator View() const { return {buffer, offset, sizeof(std::uint32_t)}; }
};

/// How many elements a call takes: a number, or a GpuCount. A call refuses one that is left out.
struct Count {
  static constexpr std::uint64_t left_out = whole / 3; ///< Unlike -1, no slip gives this number.

  std::uint64_t capacity = left_out; ///< The count itself, unless `gpu` is set.
  std::optional<View> gpu;

  Count() = default;
  Count(std::uint64_t count) : capacity(count) {}
  Count(const GpuCount& count) : capacity(count.capacity), gpu(View{count}) {}

  bool is_given() const { return capacity != left_out; }
};

/// One optional element: a host value, copied when the call is bound, or a view of one on the GPU.
struct Scalar {
  std::vector<std::byte> bytes;
  std::optional<Type> type; ///< Set for numbers, so that `1` given for an f32 is refused.
  View view;

  Scalar() = default;
  Scalar(const View& on_gpu) : view(on_gpu) {}
  template <class T>
    requires(std::is_trivially_copyable_v<T> && !std::is_convertible_v<T, View>)
  Scalar(const T& value) : bytes(sizeof(T)) {
    std::memcpy(bytes.data(), &value, sizeof(T));
    if constexpr (std::is_arithmetic_v<T>) type = type_of<T>;
  }
  explicit operator bool() const { return !bytes.empty() || view; }
};

} // namespace upsweep
