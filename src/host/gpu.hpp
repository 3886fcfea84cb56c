#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "host/slots.hpp"
#include "host/staging.hpp"
#include "upsweep/host/device.hpp"

namespace upsweep::host {

struct Adapter {
  webgpu::Handle<WGPUInstance> instance;
  webgpu::Handle<WGPUAdapter> handle;
  AdapterInfo info;
};

/// Refuses in a process that was forked after its parent had loaded a driver. The driver's threads
/// are gone there, so any use of it may hang, even for a new device.
Status check_process();

/// The best adapter whose name contains `name`, in either case.
Result<Adapter> choose_adapter(std::string_view name);

/// How many elements of this size go to the device at once: at least one.
std::uint64_t chunk_length(const Device& device, std::uint64_t element_size);

/// Refuses a view that is null or strided, or that does not hold the elements.
Status check_transfer(const View& view, std::uint64_t count, std::size_t element_size);

/// Device::read() of a view that holds `out`, in a buffer that cannot have been destroyed. On
/// wgpu-native, finding that out takes a large part of a small call's time.
Status read_unchecked(const Device& device, const View& from, WritableBytes out);

/// Sorts checked host arrays that are too long for the device, `length` keys at a time.
Status sort_in_runs(const Device& device, SortDescriptor descriptor, SortArrays arrays,
                    std::size_t length);

struct Faults;

/// An open WebGPU device, with its calls made checked and synchronous.
class Gpu {
public:
  static Result<std::shared_ptr<Gpu>> open(const DeviceOptions& options);

  /// The loss of the device, which stays, or else an uncaptured error, which is reported once.
  Status take_fault() const;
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

  Faults* faults_ = nullptr;
  std::uint64_t unfenced_bytes_ = 0;
  std::optional<Pending<Status>> last_fence_;
};

} // namespace upsweep::host
