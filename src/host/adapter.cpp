#include <algorithm>
#include <cctype>
#include <iterator>

#include "core/text.hpp"
#include "host/gpu.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace upsweep::host {
namespace {

constexpr std::string_view kinds_best_first[] = {"discrete", "integrated", "unknown", "software"};

bool forked = false;

std::string_view kind_name(WGPUAdapterType type) {
  switch (type) {
  case WGPUAdapterType_DiscreteGPU: return "discrete";
  case WGPUAdapterType_IntegratedGPU: return "integrated";
  case WGPUAdapterType_CPU: return "software";
  default: return "unknown";
  }
}

/// Empty for the back ends that are left out.
std::string_view backend_name(WGPUBackendType type) {
  switch (type) {
  case WGPUBackendType_Vulkan: return "Vulkan";
  case WGPUBackendType_Metal: return "Metal";
  case WGPUBackendType_D3D12: return "D3D12";
  case WGPUBackendType_D3D11: return "D3D11";
  case WGPUBackendType_WebGPU: return "WebGPU";
  default: return {};
  }
}

AdapterInfo describe(WGPUAdapter adapter) {
  WGPUAdapterInfo reported{};
  wgpuAdapterGetInfo(adapter, &reported);
  WGPULimits limits{};
  wgpuAdapterGetLimits(adapter, &limits);
  AdapterInfo info{
      .facts = adapter_facts(adapter),
      .backend = std::string{backend_name(reported.backendType)},
      .kind = std::string{kind_name(reported.adapterType)},
      .driver = webgpu::to_string(reported.description),
      .subgroups = wgpuAdapterHasFeature(adapter, webgpu::subgroup_feature) != 0,
      .timestamps = wgpuAdapterHasFeature(adapter, WGPUFeatureName_TimestampQuery) != 0,
      .max_binding_size = limits.maxStorageBufferBindingSize,
  };
  wgpuAdapterInfoFreeMembers(reported);
  return info;
}

std::vector<Adapter> find_adapters() {
  std::vector<Adapter> found;
  if (forked) return found;
#ifndef _WIN32
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] { forked = true; });
#endif
  const auto instance = webgpu::create_instance();
  if (instance.get() == nullptr) return found;
  for (auto& handle : webgpu::enumerate_adapters(instance)) {
    AdapterInfo info = describe(handle);
    const bool repeated = std::ranges::any_of(found, [&](const Adapter& other) {
      return other.info.facts.device == info.facts.device && other.info.backend == info.backend &&
             other.info.driver == info.driver;
    });
    if (!repeated && !info.backend.empty()) {
      found.push_back({instance, std::move(handle), std::move(info)});
    }
  }
  std::ranges::stable_sort(found, {}, [](const Adapter& adapter) {
    return std::ranges::find(kinds_best_first, adapter.info.kind);
  });
  return found;
}

std::string lower_case(std::string_view text) {
  std::string lower;
  for (const char c : text) lower += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

} // namespace

std::vector<AdapterInfo> adapters() {
  std::vector<AdapterInfo> infos;
  std::ranges::transform(find_adapters(), std::back_inserter(infos), &Adapter::info);
  return infos;
}

Status check_process() {
  if (!forked) return {};
  return Error{ErrorCode::device, "a GPU driver does not survive fork(); spawn a new process, or "
                                  "fork before the first use of a GPU"};
}

Result<Adapter> choose_adapter(std::string_view name) {
  if (const Status own = check_process(); !own) return own.error();
  std::string others;
  for (Adapter& adapter : find_adapters()) {
    const std::string& device = adapter.info.facts.device;
    if (lower_case(device).find(lower_case(name)) != std::string::npos) return std::move(adapter);
    others += core::cat(others.empty() ? "\"" : ", \"", device, "\"");
  }
  if (others.empty()) {
    return Error{ErrorCode::device,
                 "no WebGPU adapter was found; install a Vulkan, Metal or Direct3D 12 driver"};
  }
  return Error{ErrorCode::device,
               core::cat("no adapter's name contains \"", name, "\"; this machine has ", others)};
}

} // namespace upsweep::host
