#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "upsweep/host/benchmark.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::host {

using RecordPass = std::function<void(WGPUComputePassEncoder)>;

/// Times the compute passes of one submit with GPU timestamps.
class Stopwatch {
public:
  /// For exactly `passes` calls of record_pass().
  static Result<Stopwatch> create(const Device& device, std::uint32_t passes);

  void record_pass(WGPUCommandEncoder encoder, const RecordPass& record);
  /// Waits for the submitted passes, and gives each one's duration.
  Result<std::vector<Microseconds>> read() const;

private:
  explicit Stopwatch(Device device) : device_(std::move(device)) {}

  Device device_;
  std::vector<webgpu::Handle<WGPUQuerySet>> sets_;
  std::uint32_t queries_ = 0; ///< Written so far.
};

} // namespace upsweep::host
