#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/arithmetic.hpp"
#include "host/pending.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::host {

class Gpu;

/// WebGPU copies and binds whole 32-bit words.
inline constexpr std::uint64_t word = 4;
constexpr std::uint64_t whole_words(std::uint64_t bytes) { return core::round_up(bytes, word); }

/// Maps the whole buffer, once the work submitted so far is done with it.
Pending<Status> start_mapping(WGPUBuffer buffer, WGPUMapMode mode);

/// Moves bytes to and from GPU buffers in pieces, through mappable buffers that are kept: new ones
/// would cost a page fault every 4 KiB. The host copies one piece while the GPU copies another.
class Staging {
public:
  explicit Staging(Gpu& gpu) : gpu_(&gpu) {}

  /// `offset` is a multiple of 4, and the last word is padded with zeros.
  Status write(WGPUBuffer to, std::uint64_t offset, std::span<const std::byte> data);
  /// `from` must not have been destroyed.
  Status read(WGPUBuffer from, std::uint64_t offset, std::span<std::byte> out);

private:
  struct Slot {
    webgpu::Handle<WGPUBuffer> buffer;
    std::uint64_t size = 0;
    std::optional<Pending<Status>> mapping; ///< Set while the buffer is mapped, or about to be.
  };

  Status reserve(Slot& slot, std::uint64_t size, WGPUBufferUsage usage) const;
  Status await_mapping(Slot& slot, WGPUMapMode mode) const;
  Status copy(WGPUBuffer from, std::uint64_t from_offset, WGPUBuffer to, std::uint64_t to_offset,
              std::uint64_t size) const;

  Gpu* gpu_;
  std::array<Slot, 2> uploads_;
  std::array<Slot, 2> downloads_;
  std::size_t next_upload_ = 0;
};

} // namespace upsweep::host
