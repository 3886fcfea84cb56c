#pragma once

// The usual webgpu.h set-up, with callbacks: a browser answers only after main() has returned.

#include <functional>
#include <memory>
#include <span>

#include <upsweep/upsweep.hpp>

#include "../check.hpp"

struct Gpu {
  WGPUInstance instance = wgpuCreateInstance(nullptr);
  WGPUAdapter adapter = nullptr;
  WGPUDevice device = nullptr;
  WGPUQueue queue = nullptr;

  WGPUBuffer buffer(std::size_t bytes, WGPUBufferUsage usage = WGPUBufferUsage_Storage |
                                                               WGPUBufferUsage_CopySrc) const {
    const WGPUBufferDescriptor descriptor{.usage = usage | WGPUBufferUsage_CopyDst, .size = bytes};
    return wgpuDeviceCreateBuffer(device, &descriptor);
  }

  WGPUBuffer upload(std::span<const float> values) const {
    WGPUBuffer result = buffer(values.size_bytes());
    wgpuQueueWriteBuffer(queue, result, 0, values.data(), values.size_bytes());
    return result;
  }

  using Reader = std::function<void(std::span<const std::uint32_t>)>;

  /// Submits the encoder's commands, and later gives `read` the words that they left in `source`.
  void submit(WGPUCommandEncoder encoder, WGPUBuffer source, Reader read) const {
    const auto bytes = static_cast<std::size_t>(wgpuBufferGetSize(source));
    WGPUBuffer copy = buffer(bytes, WGPUBufferUsage_MapRead);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, source, 0, copy, 0, bytes);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuQueueSubmit(queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    const auto mapped = [](WGPUMapAsyncStatus status, WGPUStringView, void* then, void* handle) {
      check(status == WGPUMapAsyncStatus_Success, "the results could not be read");
      const std::unique_ptr<Reader> reader{static_cast<Reader*>(then)};
      auto* const from = static_cast<WGPUBuffer>(handle);
      const auto size = static_cast<std::size_t>(wgpuBufferGetSize(from));
      (*reader)({static_cast<const std::uint32_t*>(wgpuBufferGetConstMappedRange(from, 0, size)),
                 size / 4});
      wgpuBufferUnmap(from);
      wgpuBufferRelease(from);
    };
    wgpuBufferMapAsync(
        copy, WGPUMapMode_Read, 0, bytes,
        {nullptr, WGPUCallbackMode_AllowSpontaneous, mapped, new Reader{std::move(read)}, copy});
  }
};

/// Opens a device with its largest limits and with subgroups if it has them, and later calls
/// `start`.
inline void open_gpu(void (*start)(const Gpu&)) {
  static Gpu gpu;
  static const auto then = start;
  static constexpr auto got_device = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView,
                                        void*, void*) {
    check(device != nullptr, "the device could not be opened");
    gpu.device = device;
    gpu.queue = wgpuDeviceGetQueue(device);
    then(gpu);
  };
  const auto got_adapter = [](WGPURequestAdapterStatus, WGPUAdapter adapter, WGPUStringView, void*,
                              void*) {
    check(adapter != nullptr, "this browser has no WebGPU adapter");
    gpu.adapter = adapter;
    WGPULimits limits{};
    wgpuAdapterGetLimits(adapter, &limits);
    const WGPUFeatureName subgroups = WGPUFeatureName_Subgroups;
    const WGPUDeviceDescriptor descriptor{.requiredFeatureCount =
                                              wgpuAdapterHasFeature(adapter, subgroups) ? 1U : 0U,
                                          .requiredFeatures = &subgroups,
                                          .requiredLimits = &limits};
    wgpuAdapterRequestDevice(adapter, &descriptor,
                             {nullptr, WGPUCallbackMode_AllowSpontaneous, got_device});
  };
  wgpuInstanceRequestAdapter(gpu.instance, nullptr,
                             {nullptr, WGPUCallbackMode_AllowSpontaneous, got_adapter});
}
