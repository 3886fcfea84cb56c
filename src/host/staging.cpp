#include "host/staging.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "host/gpu.hpp"

namespace upsweep::host {
namespace {

/// Large enough to hide the cost of a submit, and small enough that the pieces overlap early.
constexpr std::uint64_t piece_size = 8U << 20U;
/// Up to here the queue's own staging is quicker, since it needs no submit.
constexpr std::uint64_t small_write = 64U << 10U;

} // namespace

Pending<Status> start_mapping(WGPUBuffer buffer, WGPUMapMode mode) {
  Pending<Status> mapped;
  WGPUBufferMapCallbackInfo info{};
  info.mode = WGPUCallbackMode_AllowProcessEvents;
  info.userdata1 = mapped.promise();
  info.callback = [](WGPUMapAsyncStatus status, WGPUStringView message, void* promise, void*) {
    Status answer;
    if (status != WGPUMapAsyncStatus_Success) {
      answer = Error{ErrorCode::device, "cannot map a buffer: " + webgpu::to_string(message)};
    }
    Pending<Status>::resolve(promise, answer);
  };
  wgpuBufferMapAsync(buffer, mode, 0, wgpuBufferGetSize(buffer), info);
  return mapped;
}

Status Staging::reserve(Slot& slot, std::uint64_t size, WGPUBufferUsage usage) const {
  if (slot.size >= size) return {};
  size = std::bit_ceil(size);
  auto buffer = gpu_->buffer(size, usage);
  if (!buffer) return buffer.error();
  slot = {std::move(*buffer), size};
  return {};
}

Status Staging::await_mapping(Slot& slot, WGPUMapMode mode) const {
  if (!slot.mapping) slot.mapping = start_mapping(slot.buffer, mode);
  Status mapped = gpu_->await(*slot.mapping);
  slot.mapping.reset();
  if (!mapped) slot = {};
  return mapped;
}

Status Staging::copy(WGPUBuffer from, std::uint64_t from_offset, WGPUBuffer to,
                     std::uint64_t to_offset, std::uint64_t size) const {
  return gpu_->submit([&](WGPUCommandEncoder encoder) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder, from, from_offset, to, to_offset, size);
    return Status{};
  });
}

Status Staging::write(WGPUBuffer to, std::uint64_t offset, std::span<const std::byte> data) {
  if (data.size() <= small_write && data.size() % word == 0) {
    if (Status room = gpu_->pace(data.size()); !room) return room;
    gpu_->has_queued_writes = true;
    return gpu_->checked([&] {
      wgpuQueueWriteBuffer(gpu_->queue, to, offset, data.data(), data.size());
      return Status{};
    });
  }
  if (Status alive = gpu_->check_alive({{to}}); !alive) return alive;
  for (std::uint64_t at = 0; at < data.size(); at += piece_size) {
    const std::uint64_t size = std::min(piece_size, data.size() - at);
    const std::uint64_t padded = whole_words(size);
    Slot& slot = uploads_[next_upload_++ % uploads_.size()];
    Status ok = reserve(slot, padded, WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc);
    if (ok) ok = await_mapping(slot, WGPUMapMode_Write);
    if (!ok) return ok;
    auto* mapped = static_cast<std::byte*>(wgpuBufferGetMappedRange(slot.buffer, 0, padded));
    std::memcpy(mapped, data.data() + at, size);
    std::memset(mapped + size, 0, padded - size);
    wgpuBufferUnmap(slot.buffer);
    if (ok = copy(slot.buffer, 0, to, offset + at, padded); !ok) return ok;
    slot.mapping = start_mapping(slot.buffer, WGPUMapMode_Write);
  }
  return {};
}

Status Staging::read(WGPUBuffer from, std::uint64_t offset, std::span<std::byte> out) {
  // Positions count from the start of the word that holds the first byte.
  const std::uint64_t begin = offset % word;
  const std::uint64_t end = begin + out.size();
  const auto slot_at = [&](std::uint64_t at) -> Slot& {
    return downloads_[at / piece_size % downloads_.size()];
  };
  const auto size_at = [&](std::uint64_t at) { return std::min(piece_size, end - at); };
  const auto request = [&](std::uint64_t at) {
    Slot& slot = slot_at(at);
    const std::uint64_t size = whole_words(size_at(at));
    Status ok = reserve(slot, size, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
    if (ok) ok = copy(from, offset - begin + at, slot.buffer, 0, size);
    if (ok) slot.mapping = start_mapping(slot.buffer, WGPUMapMode_Read);
    return ok;
  };

  Status ok = request(0);
  for (std::uint64_t at = 0; ok && at < end; at += piece_size) {
    Slot& slot = slot_at(at);
    if (at + piece_size < end) ok = request(at + piece_size);
    if (ok) ok = await_mapping(slot, WGPUMapMode_Read);
    if (!ok) break;
    const auto* mapped = static_cast<const std::byte*>(
        wgpuBufferGetConstMappedRange(slot.buffer, 0, whole_words(size_at(at))));
    const std::uint64_t skip = at == 0 ? begin : 0;
    std::memcpy(out.data() + (at + skip - begin), mapped + skip, size_at(at) - skip);
    wgpuBufferUnmap(slot.buffer);
  }
  // A slot that was left mapped could not be copied into again.
  if (!ok) downloads_ = {};
  return ok;
}

} // namespace upsweep::host
