#include "host/round_trip.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "core/text.hpp"
#include "host/gpu.hpp"

namespace upsweep::host {
namespace {

using core::cat;

/// Rounds up by at most an eighth, so that slowly growing calls seldom allocate.
std::uint64_t with_headroom(std::uint64_t bytes) {
  const std::uint64_t step = std::max<std::uint64_t>(4096, std::bit_floor(bytes) / 8);
  return (bytes + step - 1) / step * step;
}

bool overlap(Bytes a, Bytes b) {
  const std::less<> before;
  return !a.empty() && !b.empty() && before(a.data(), b.data() + b.size()) &&
         before(b.data(), a.data() + a.size());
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
  return buffer.view(0, size);
}

void RoundTrip::upload(const View& to, Bytes data) {
  if (status_) status_ = device_.write(to, data);
}

View RoundTrip::upload(Bytes data) {
  const View view = buffer(data.size());
  upload(view, data);
  return view;
}

void RoundTrip::download(const View& from, WritableBytes out) {
  if (status_ && !out.empty()) status_ = device_.read(from, out);
}

std::uint64_t chunk_length(const Device& device, std::uint64_t element_size) {
  const std::uint64_t bytes =
      std::min({device.chunk_size(), device.limits().maxStorageBufferBindingSize / word * word,
                device.limits().maxBufferSize / word * word});
  return std::clamp<std::uint64_t>(bytes / element_size, 1, max_count);
}

Status check_arrays(std::initializer_list<HostArray> arrays) {
  const auto refuse = [](const auto&... why) {
    return Error{ErrorCode::invalid_argument, cat(why...)};
  };
  for (const HostArray& array : arrays) {
    const std::uint64_t size = array.bytes.size();
    if (size == array.count * array.element_size) continue;
    if (array.element_size == 0) {
      return refuse(array.name, " is given, but the descriptor does not ask for it");
    }
    if (size % array.element_size != 0) {
      return refuse(array.name, " has ", size, " bytes, which is not a whole number of ",
                    array.element_size, "-byte elements");
    }
    return refuse(array.name, " has ", size / array.element_size, " elements of ",
                  array.element_size, " bytes, but needs ", array.count);
  }
  for (const HostArray& array : arrays) {
    for (const HostArray& other : arrays) {
      if (!array.output || &array == &other || !overlap(array.bytes, other.bytes)) continue;
      const bool in_place = array.in_place_of == other.name &&
                            array.bytes.data() == other.bytes.data() &&
                            array.bytes.size() == other.bytes.size();
      if (!in_place) {
        return refuse(array.name, " overlaps ", other.name,
                      "; an output must be apart, or be exactly its own input");
      }
    }
  }
  return {};
}

} // namespace upsweep::host
