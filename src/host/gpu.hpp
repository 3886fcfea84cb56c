#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "host/adapter.hpp"
#include "host/staging.hpp"

namespace upsweep::host {

/// Collects what WebGPU reports through a device's callbacks. They may run on any thread, and
/// after this is gone, since a Context keeps the device alive.
class FaultLog {
public:
  FaultLog();
  FaultLog(const FaultLog&) = delete;
  FaultLog& operator=(const FaultLog&) = delete;
  ~FaultLog();

  void listen(WGPUDeviceDescriptor& descriptor) const;
  /// A loss stays; an uncaptured error is reported once.
  Status take() const;

private:
  std::uintptr_t id_;
};

/// An open WebGPU device, with its calls made checked and synchronous.
class Gpu {
public:
  static Result<std::shared_ptr<Gpu>> open(const DeviceOptions& options);

  /// Runs WebGPU calls, and returns their first error.
  Status checked(const std::function<Status()>& calls) const;
  Result<webgpu::Handle<WGPUBuffer>> buffer(std::uint64_t size, WGPUBufferUsage usage) const;
  Status check_alive(std::span<const Buffer> buffers) const;
  Status submit(const std::function<Status(WGPUCommandEncoder)>& record);
  Status wait();
  /// The answer, unless `interrupt` ends the wait.
  Status await(const Pending<Status>& answer);
  /// Counts memory that WebGPU holds until the queue gets this far, even if its owner drops it.
  /// When the host is too far ahead of the GPU, waits for older work.
  Status pace(std::uint64_t bytes);

  FaultLog faults;
  Adapter adapter;
  webgpu::Handle<WGPUDevice> device;
  webgpu::Handle<WGPUQueue> queue;
  WGPULimits limits{};
  webgpu::Handle<WGPUBuffer> spare; ///< A word for check_alive() to write.
  Staging staging{*this};
  std::vector<DeviceBuffer> kept_buffers; ///< Those of the last RoundTrip, for the next.
  std::function<bool()> interrupt;
  bool has_queued_writes = false; ///< They hold their memory until the next submit.

private:
  Status flush();
  /// Answers when all work submitted so far is done.
  Pending<Status> fence() const;

  std::uint64_t unfenced_bytes_ = 0;
  std::optional<Pending<Status>> last_fence_;
};

} // namespace upsweep::host
