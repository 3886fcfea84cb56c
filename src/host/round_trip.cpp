#include "host/round_trip.hpp"

#include <algorithm>
#include <bit>

#include "core/arithmetic.hpp"
#include "host/gpu.hpp"

namespace upsweep::host {
namespace {

/// Rounds up by at most an eighth, so that slowly growing calls seldom allocate.
std::uint64_t with_headroom(std::uint64_t bytes) {
  const std::uint64_t step = std::max<std::uint64_t>(4096, std::bit_floor(bytes) / 8);
  return core::round_up(bytes, step);
}

} // namespace

View RoundTrip::buffer(std::uint64_t bytes) {
  if (!status_) return {};
  auto& kept = device_.gpu_->kept_buffers;
  if (buffers_taken_ == kept.size()) kept.emplace_back();
  DeviceBuffer& buffer = kept[buffers_taken_++];
  const std::uint64_t size = std::max(word, whole_words(bytes));
  if (buffer.size() < size) {
    buffer = {};
    const std::uint64_t roomy = with_headroom(size);
    auto grown = device_.buffer(roomy <= device_.limits().maxBufferSize ? roomy : size);
    if (!grown) {
      status_ = grown.error();
      return {};
    }
    buffer = std::move(*grown);
  }
  return buffer.view(0, bytes);
}

bool RoundTrip::owns(const View& view) const {
  return view &&
         std::ranges::count(device_.gpu_->kept_buffers, view.buffer, &DeviceBuffer::get) != 0;
}

View RoundTrip::input(const Input& array) {
  if (array.resident()) return array.view();
  const View view = buffer(array.size());
  if (status_) status_ = device_.write(view, array.host());
  return view;
}

View RoundTrip::output(const Output& array, const View& in_place) {
  if (array.resident()) return array.view();
  const View view = owns(in_place) ? in_place : buffer(array.size());
  downloads_.emplace_back(view, array.host());
  return view;
}

std::uint32_t RoundTrip::read_count(const View& count) {
  std::uint32_t value[1]{};
  if (status_) status_ = device_.read(count, std::span{value});
  return value[0];
}

Status RoundTrip::finish(std::uint64_t kept, std::uint64_t count) {
  for (const auto& [view, out] : std::exchange(downloads_, {})) {
    if (!status_ || out.empty() || kept == 0) continue;
    status_ = device_.read(view, out.first(out.size() / count * std::min(kept, count)));
  }
  return status_;
}

std::uint64_t chunk_length(const Device& device, std::uint64_t element_size) {
  const std::uint64_t bytes =
      std::min({device.chunk_size(), device.limits().maxStorageBufferBindingSize / word * word,
                device.limits().maxBufferSize / word * word});
  return std::clamp<std::uint64_t>(bytes / element_size, 1, max_count);
}

std::uint64_t stream_length(const Device& device, std::uint64_t element_size) {
  // Larger chunks would only hold more GPU memory, since the transfers take nearly all the time.
  constexpr std::uint64_t largest_chunk = 128U << 20U;
  return std::min(chunk_length(device, element_size), largest_chunk / element_size);
}

} // namespace upsweep::host
