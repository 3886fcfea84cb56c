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

/// Refuses in a process that was forked after its parent had loaded a driver. The driver's threads
/// are gone there, so any use of it may hang, even for a new device.
Status check_process();

/// The best adapter whose name contains `name`, in either case.
Result<Adapter> choose_adapter(std::string_view name);

} // namespace upsweep::host
