#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

#include "upsweep/view.hpp"

namespace upsweep::host {

class Device;

/// A GPU buffer that any argument of any primitive can use. Copies share it, and commands that
/// use it keep it alive.
class DeviceBuffer {
public:
  DeviceBuffer() = default;

  Buffer get() const { return buffer_.get(); }
  /// Bytes, as they were asked for. The allocation is rounded up to at least one whole word.
  std::uint64_t size() const { return size_; }
  View view(std::uint64_t offset = 0, std::uint64_t bytes = whole) const {
    return {get(), offset, bytes};
  }
  operator Buffer() const { return get(); }
  operator View() const { return view(); }

private:
  friend class Device;
  DeviceBuffer(std::shared_ptr<WGPUBufferImpl> buffer, std::uint64_t size)
      : buffer_(std::move(buffer)), size_(size) {}

  std::shared_ptr<WGPUBufferImpl> buffer_;
  std::uint64_t size_ = 0;
};

/// A vector, span or array of elements that can be copied to a GPU as they are.
template <class R>
concept Array = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
                std::is_trivially_copyable_v<std::ranges::range_value_t<R>>;

template <Array R> using Element = std::ranges::range_value_t<R>;

using Bytes = std::span<const std::byte>;
using WritableBytes = std::span<std::byte>;

template <Array R> Bytes bytes_of(const R& array) { return std::as_bytes(std::span{array}); }
template <Array R> WritableBytes writable_bytes_of(R& array) {
  return std::as_writable_bytes(std::span{array});
}

/// The packed elements of one argument: an Array in host memory at any alignment, which a call
/// transfers, or a DeviceBuffer, which it uses where it is. Like a span, it owns nothing.
template <class Byte> class Memory {
  template <class R>
  using Span = std::span<std::conditional_t<std::is_const_v<Byte>, const Element<R>, Element<R>>>;

public:
  Memory() = default;
  template <Array R>
    requires std::constructible_from<Span<R>, R>
  Memory(R&& array) {
    const Span<R> elements{std::forward<R>(array)};
    host_ = {reinterpret_cast<Byte*>(elements.data()), elements.size_bytes()};
  }
  Memory(const DeviceBuffer& buffer) : view_(buffer.view(0, buffer.size())) {}
  template <class Writable>
    requires std::same_as<const Writable, Byte>
  Memory(const Memory<Writable>& other) : host_(other.host()), view_(other.view()) {}

  bool resident() const { return static_cast<bool>(view_); }
  /// Empty if the elements are resident.
  std::span<Byte> host() const { return host_; }
  /// Null unless they are.
  const View& view() const { return view_; }

  /// Bytes.
  std::size_t size() const { return resident() ? view_.size : host_.size(); }
  bool empty() const { return size() == 0; }
  /// The range must lie within `size()`.
  Memory subspan(std::size_t offset, std::size_t bytes) const {
    Memory part;
    if (resident()) {
      part.view_ = {view_.buffer, view_.offset + offset, bytes};
    } else {
      part.host_ = host_.subspan(offset, bytes);
    }
    return part;
  }

private:
  std::span<Byte> host_;
  View view_;
};

using Input = Memory<const std::byte>;
/// It may be exactly its own input where the primitive works in place, and overlap nothing else.
using Output = Memory<std::byte>;

} // namespace upsweep::host
