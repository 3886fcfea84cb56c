#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "upsweep/view.hpp"

namespace upsweep::host {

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

} // namespace upsweep::host
