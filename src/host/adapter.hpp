#pragma once

#include <string_view>

#include "upsweep/host/device.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::host {

struct Adapter {
  webgpu::Handle<WGPUInstance> instance;
  webgpu::Handle<WGPUAdapter> handle;
  AdapterInfo info;
};

/// The best adapter whose name contains `name`, in either case.
Result<Adapter> choose_adapter(std::string_view name);

} // namespace upsweep::host
