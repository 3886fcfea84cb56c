#pragma once

// Everything that differs between wgpu-native, Dawn and browsers, and between versions of webgpu.h.

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "upsweep/webgpu.hpp"
#include "webgpu/error_scope.hpp"

// Only wgpu-native has this header, beside its webgpu.h.
#if __has_include(<webgpu/webgpu.h>)
#if __has_include(<webgpu/wgpu.h>)
#include <webgpu/wgpu.h>
#define UPSWEEP_WGPU_NATIVE
#endif
#elif __has_include(<wgpu.h>)
#include <wgpu.h>
#define UPSWEEP_WGPU_NATIVE
#endif

namespace upsweep::webgpu {

#ifdef WGPU_COMPUTE_PASS_DESCRIPTOR_INIT
using PassTimestampWrites = WGPUPassTimestampWrites;
#else
using PassTimestampWrites = WGPUComputePassTimestampWrites;
#endif

#ifdef UPSWEEP_WGPU_NATIVE
inline const auto subgroup_feature = static_cast<WGPUFeatureName>(WGPUNativeFeature_Subgroup);
/// What WGSL needs to compute with f64 and to take its bits apart.
inline const std::vector<WGPUFeatureName> double_features{
    static_cast<WGPUFeatureName>(WGPUNativeFeature_ShaderF64),
    static_cast<WGPUFeatureName>(WGPUNativeFeature_ShaderInt64)};
/// Tint requires `enable subgroups;` and naga rejects it.
inline constexpr bool needs_enable_subgroups = false;
/// Whether threads may call a device at once.
inline constexpr bool is_thread_safe = true;
/// Nanoseconds a timestamp tick.
inline double timestamp_period(WGPUQueue queue) { return wgpuQueueGetTimestampPeriod(queue); }
#else
inline const WGPUFeatureName subgroup_feature = WGPUFeatureName_Subgroups;
inline const std::vector<WGPUFeatureName> double_features;
inline constexpr bool needs_enable_subgroups = true;
inline constexpr bool is_thread_safe = false;
inline double timestamp_period(WGPUQueue /*queue*/) { return 1.0; }
#endif

/// Whether WebGPU answers only once the program has returned to an event loop, so that a wait would
/// never end.
#ifdef __EMSCRIPTEN__
inline constexpr bool has_event_loop = true;
#else
inline constexpr bool has_event_loop = false;
#endif

inline WGPUStringView string_view(std::string_view text) { return {text.data(), text.size()}; }

inline std::string to_string(WGPUStringView text) {
  if (text.data == nullptr) return {};
  return text.length == WGPU_STRLEN ? std::string{text.data} : std::string{text.data, text.length};
}

#define UPSWEEP_HANDLE(Name)                                                                       \
  inline void add_ref(WGPU##Name handle) { wgpu##Name##AddRef(handle); }                           \
  inline void release(WGPU##Name handle) { wgpu##Name##Release(handle); }
UPSWEEP_HANDLE(Adapter)
UPSWEEP_HANDLE(BindGroup)
UPSWEEP_HANDLE(BindGroupLayout)
UPSWEEP_HANDLE(Buffer)
UPSWEEP_HANDLE(CommandBuffer)
UPSWEEP_HANDLE(CommandEncoder)
UPSWEEP_HANDLE(ComputePassEncoder)
UPSWEEP_HANDLE(ComputePipeline)
UPSWEEP_HANDLE(Device)
UPSWEEP_HANDLE(Instance)
UPSWEEP_HANDLE(PipelineLayout)
UPSWEEP_HANDLE(QuerySet)
UPSWEEP_HANDLE(Queue)
UPSWEEP_HANDLE(ShaderModule)
#undef UPSWEEP_HANDLE

/// Owns one reference to a WebGPU object.
template <class H> class Handle {
public:
  Handle() = default;
  /// Takes over the reference that a `Create` function returned.
  explicit Handle(H created) : handle_(created) {}
  /// Adds a reference to somebody else's object.
  static Handle share(H handle) {
    if (handle != nullptr) add_ref(handle);
    return Handle{handle};
  }
  Handle(const Handle& other) : Handle(share(other.handle_)) {}
  Handle(Handle&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() {
    if (handle_ != nullptr) release(handle_);
  }

  H get() const { return handle_; }
  operator H() const { return handle_; }

private:
  H handle_ = nullptr;
};

/// Whether the device has subgroups, and its WGSL the built-in `subgroup_id` that kernels need.
bool has_subgroups(WGPUInstance instance, WGPUDevice device);

/// An instance without OpenGL and with DXC, where the runtime lets those be chosen. It may be
/// shared, so another thread's polling may run its callbacks.
Handle<WGPUInstance> create_instance();

/// Whether a buffer is destroyed, on a runtime that says so only by aborting in a submit. It may
/// write a word to `spare`.
bool would_abort_submit(WGPUInstance instance, WGPUDevice device,
                        std::span<const WGPUBuffer> buffers, WGPUBuffer spare);

/// Every adapter on wgpu-native. Elsewhere, what each power preference gives, so some may repeat.
std::vector<Handle<WGPUAdapter>> enumerate_adapters(WGPUInstance instance);

} // namespace upsweep::webgpu
