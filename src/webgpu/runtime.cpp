#include "webgpu/runtime.hpp"

#include <algorithm>
#include <optional>

#ifdef _WIN32
#include <windows.h>
#endif

namespace upsweep::webgpu {
namespace {

#ifdef UPSWEEP_WGPU_NATIVE
bool has_subgroup_id(WGPUInstance /*instance*/) { return true; }
#else
// Dawn had subgroups before it had this language feature, and its header lacked the name.
template <class Feature = WGPUWGSLLanguageFeatureName> bool has_subgroup_id(WGPUInstance instance) {
  if constexpr (requires { Feature::WGPUWGSLLanguageFeatureName_SubgroupId; }) {
    const Feature feature = Feature::WGPUWGSLLanguageFeatureName_SubgroupId;
    return wgpuInstanceHasWGSLLanguageFeature(instance, feature) != 0;
  }
  return false;
}
#endif

} // namespace

bool has_subgroups(WGPUInstance instance, WGPUDevice device) {
  return instance != nullptr && wgpuDeviceHasFeature(device, subgroup_feature) != 0 &&
         has_subgroup_id(instance);
}

#ifdef UPSWEEP_WGPU_NATIVE

// Handles are indices into their instance's tables, so another instance would abort on a foreign
// buffer or take it for one of its own. Within one instance, mixing devices is a plain error.
Handle<WGPUInstance> create_instance() {
  static WGPUInstance shared = [] {
    WGPUInstanceExtras extras{};
    extras.chain.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras);
    extras.backends = WGPUInstanceBackend_Primary;
#ifdef _WIN32
    // The default, FXC, is slow and has no subgroups. But asking for a DXC that is missing would
    // leave no Direct3D at all.
    constexpr const char* dxc = "dxcompiler.dll";
    if (LoadLibraryExA(dxc, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) != nullptr) {
      extras.dx12ShaderCompiler = WGPUDx12Compiler_Dxc;
      extras.dxcPath = string_view(dxc);
      extras.dxcMaxShaderModel = WGPUDxcMaxShaderModel_V6_7;
    }
#endif
    WGPUInstanceDescriptor descriptor{};
    descriptor.nextInChain = &extras.chain;
    return wgpuCreateInstance(&descriptor);
  }();
  return Handle<WGPUInstance>::share(shared);
}

// A misaligned write never happens, and its error tells of a destroyed buffer first.
bool would_abort_submit(WGPUInstance instance, WGPUDevice device,
                        std::span<const WGPUBuffer> buffers, WGPUBuffer spare) {
  const Handle queue{wgpuDeviceGetQueue(device)};
  const std::uint32_t word = 0;
  const auto write = [&](WGPUBuffer buffer, std::uint64_t offset) {
    ErrorScope scope{instance, device};
    wgpuQueueWriteBuffer(queue, buffer, offset, &word, sizeof word);
    return scope.finish();
  };
  const bool destroyed = std::ranges::any_of(buffers, [&](WGPUBuffer buffer) {
    return write(buffer, 1).error().message.find("has been destroyed") != std::string::npos;
  });
  // A refused write keeps its staging memory until a submit that carries a real one.
  static_cast<void>(write(spare, 0));
  return destroyed;
}

std::vector<Handle<WGPUAdapter>> enumerate_adapters(WGPUInstance instance) {
  std::vector<WGPUAdapter> found(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
  if (!found.empty()) wgpuInstanceEnumerateAdapters(instance, nullptr, found.data());
  return {found.begin(), found.end()};
}

#else

Handle<WGPUInstance> create_instance() { return Handle{wgpuCreateInstance(nullptr)}; }

bool would_abort_submit(WGPUInstance, WGPUDevice, std::span<const WGPUBuffer>, WGPUBuffer) {
  return false;
}

std::vector<Handle<WGPUAdapter>> enumerate_adapters(WGPUInstance instance) {
  std::vector<Handle<WGPUAdapter>> found;
  const auto request = [&](WGPUPowerPreference preference, bool fallback) {
    WGPURequestAdapterOptions options{};
    options.powerPreference = preference;
    options.forceFallbackAdapter = fallback;
    std::optional<WGPUAdapter> answer;
    WGPURequestAdapterCallbackInfo info{};
    info.mode = WGPUCallbackMode_AllowProcessEvents;
    info.userdata1 = &answer;
    info.callback = [](WGPURequestAdapterStatus, WGPUAdapter adapter, WGPUStringView, void* result,
                       void*) { *static_cast<std::optional<WGPUAdapter>*>(result) = adapter; };
    wgpuInstanceRequestAdapter(instance, &options, info);
    while (!answer) wgpuInstanceProcessEvents(instance);
    if (*answer != nullptr) found.emplace_back(*answer);
  };
  request(WGPUPowerPreference_HighPerformance, false);
  request(WGPUPowerPreference_LowPower, false);
  request(WGPUPowerPreference_Undefined, true);
  return found;
}

#endif

} // namespace upsweep::webgpu
