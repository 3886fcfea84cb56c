#include "host/stopwatch.hpp"

#include <algorithm>

namespace upsweep::host {
namespace {

/// The most queries that WebGPU allows in one set.
constexpr std::uint32_t set_size = 4096;

} // namespace

Result<Stopwatch> Stopwatch::create(const Device& device, std::uint32_t passes) {
  Stopwatch stopwatch{device};
  webgpu::ErrorScope scope{device.instance(), device.handle()};
  for (std::uint32_t first = 0; first < 2 * passes; first += set_size) {
    WGPUQuerySetDescriptor descriptor{};
    descriptor.type = WGPUQueryType_Timestamp;
    descriptor.count = std::min(set_size, (2 * passes) - first);
    stopwatch.sets_.emplace_back(wgpuDeviceCreateQuerySet(device.handle(), &descriptor));
  }
  if (const Status created = scope.finish(); !created) return created.error();
  return stopwatch;
}

void Stopwatch::record_pass(WGPUCommandEncoder encoder, const RecordPass& record) {
  webgpu::PassTimestampWrites writes{};
  writes.querySet = sets_[queries_ / set_size];
  writes.beginningOfPassWriteIndex = queries_++ % set_size;
  writes.endOfPassWriteIndex = queries_++ % set_size;
  WGPUComputePassDescriptor descriptor{};
  descriptor.timestampWrites = &writes;
  const webgpu::Handle pass{wgpuCommandEncoderBeginComputePass(encoder, &descriptor)};
  record(pass);
  wgpuComputePassEncoderEnd(pass);
}

Result<std::vector<Microseconds>> Stopwatch::read() const {
  if (const Status finished = device_.wait(); !finished) return finished.error();
  const auto resolved = device_.buffer(queries_ * sizeof(std::uint64_t),
                                       WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc);
  if (!resolved) return resolved.error();
  const Status submitted = device_.submit([&](WGPUCommandEncoder encoder) {
    for (std::uint32_t first = 0; first < queries_; first += set_size) {
      wgpuCommandEncoderResolveQuerySet(encoder, sets_[first / set_size], 0,
                                        std::min(set_size, queries_ - first), *resolved,
                                        first * sizeof(std::uint64_t));
    }
  });
  if (!submitted) return submitted.error();
  const auto ticks = device_.read<std::uint64_t>(*resolved, queries_);
  if (!ticks) return ticks.error();

  std::vector<Microseconds> durations;
  const Microseconds tick{device_.timestamp_period() / 1000};
  for (std::size_t i = 0; i < ticks->size(); i += 2) {
    const std::uint64_t begin = (*ticks)[i];
    const std::uint64_t end = (*ticks)[i + 1];
    if (end < begin || end == 0) {
      return Error{ErrorCode::device, "the GPU's timestamps were reset or not written; try again, "
                                      "or time with the CPU's clock"};
    }
    durations.push_back(tick * static_cast<double>(end - begin));
  }
  return durations;
}

} // namespace upsweep::host
