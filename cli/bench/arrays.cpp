#include "arrays.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "data/inputs.hpp"

namespace upsweep::bench {
namespace {

void copy(WGPUCommandEncoder encoder, const host::DeviceBuffer& from,
          const host::DeviceBuffer& to) {
  wgpuCommandEncoderCopyBufferToBuffer(encoder, from, 0, to, 0, from.size());
}

} // namespace

Arrays::Arrays(host::Device device, std::uint64_t count, const Layout& layout)
    : device_(std::move(device)), count_(count), layout_(layout) {
  if (layout.capacity == 0) layout_.capacity = count;
  if (layout_.capacity < count) {
    status_ = Error{.message = fmt::format("the capacity, {}, is less than the count, {}",
                                           layout.capacity, count)};
  }
}

View Arrays::input(const Column& data) {
  return add({.type = data.type(), .count = data.count(), .data = data});
}

View Arrays::in_place(const Column& data) {
  return add({.type = data.type(), .count = data.count(), .is_result = true, .data = data});
}

View Arrays::output(Type type, std::uint64_t count) {
  return add({.type = type, .count = count, .is_result = true});
}

Count Arrays::count() {
  if (!layout_.gpu_count) return count_;
  const Column number{Type::u32, 1};
  number.as<std::uint32_t>()[0] = static_cast<std::uint32_t>(count_);
  const View view = input(number);
  return GpuCount{view.buffer, view.offset, layout_.capacity};
}

View Arrays::add(Array array) {
  if (status_) status_ = allocate(array);
  return arrays_.emplace_back(std::move(array)).view;
}

Status Arrays::allocate(Array& array) const {
  const std::uint64_t room = array.count == count_ ? layout_.capacity : array.count;
  const auto buffer = device_.buffer((layout_.offset + room) * size_of(array.type));
  if (!buffer) return buffer.error();
  array.buffer = *buffer;
  array.view = buffer->view(layout_.offset * size_of(array.type));
  if (!array.data) return {};
  if (Status sent = device_.write(array.view, array.data->bytes()); !sent) return sent;
  if (!array.is_result) return {};
  const auto original = clone(*buffer);
  if (!original) return original.error();
  array.original = *original;
  return {};
}

Result<host::DeviceBuffer> Arrays::clone(const host::DeviceBuffer& buffer) const {
  auto twin = device_.buffer(buffer.size());
  if (!twin) return twin;
  const Status copied =
      device_.submit([&](WGPUCommandEncoder encoder) { copy(encoder, buffer, *twin); });
  if (!copied) return copied.error();
  return twin;
}

Status Arrays::reset() const {
  return device_.submit([&](WGPUCommandEncoder encoder) {
    for (const Array& array : arrays_) {
      if (array.original) {
        copy(encoder, *array.original, array.buffer);
      } else if (array.is_result) {
        wgpuCommandEncoderClearBuffer(encoder, array.buffer, 0, array.buffer.size());
      }
    }
  });
}

Status Arrays::upload() const {
  for (const Array& array : arrays_) {
    if (!array.data) continue;
    if (Status sent = device_.write(array.view, array.data->bytes()); !sent) return sent;
  }
  return {};
}

Result<std::vector<Column>> Arrays::download() {
  std::vector<Column> results;
  for (Array& array : arrays_) {
    if (!array.is_result) continue;
    if (!array.downloaded) array.downloaded = zeros(array.type, array.count);
    const Status read = device_.read(array.view, array.downloaded->bytes());
    if (!read) return read.error();
    results.push_back(*array.downloaded);
  }
  return results;
}

Status Arrays::remember() {
  for (Array& array : arrays_) {
    if (!array.is_result || array.remembered) continue;
    const auto twin = clone(array.buffer);
    if (!twin) return twin.error();
    array.remembered = *twin;
  }
  return {};
}

bool Arrays::same_as_remembered() const {
  return std::ranges::all_of(arrays_, [&](const Array& array) {
    return !array.is_result || (array.remembered && equal(array.buffer, *array.remembered));
  });
}

/// Counts equal words rather than different ones, so that a reduce that does nothing says no.
bool Arrays::equal(const host::DeviceBuffer& a, const host::DeviceBuffer& b) const {
  const auto reduce = device_.context().reduce({.transform = {.body = "return u32(x == other(i));"},
                                                .wgsl = {.buffers = {{"other", "u32"}}}});
  const auto matches = device_.buffer(sizeof(std::uint32_t));
  if (!reduce || !matches) return false;
  const std::uint64_t words = a.size() / sizeof(std::uint32_t);
  const auto call =
      reduce->bind({.input = a, .output = *matches, .count = words, .wgsl = {.buffers = {b}}});
  if (!call || !device_.submit(*call)) return false;
  const auto counted = device_.read<std::uint32_t>(*matches, 1);
  return counted && counted->front() == words;
}

} // namespace upsweep::bench
