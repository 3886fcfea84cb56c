#pragma once

#include <cstddef>
#include <ranges>
#include <span>
#include <type_traits>

namespace upsweep::host {

class Device;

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

} // namespace upsweep::host
