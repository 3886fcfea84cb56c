#include "webgpu/runtime.hpp"

#include <optional>

namespace upsweep::webgpu {
namespace {

Status to_status(WGPUErrorType type, std::string message) {
  if (type == WGPUErrorType_NoError) return {};
  // wgpu-native reports a failed allocation as a validation error.
  const bool out_of_memory =
      type == WGPUErrorType_OutOfMemory || message.find("Not enough memory") != std::string::npos;
  return Error{out_of_memory ? ErrorCode::out_of_memory : ErrorCode::device, std::move(message)};
}

Status pop_scope(WGPUInstance instance, WGPUDevice device) {
  std::optional<Status> answer;
  WGPUPopErrorScopeCallbackInfo info{};
  info.mode = WGPUCallbackMode_AllowProcessEvents;
  info.userdata1 = &answer;
  info.callback = [](WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                     void* result, void*) {
    const bool popped = status == WGPUPopErrorScopeStatus_Success;
    *static_cast<std::optional<Status>*>(result) =
        to_status(popped ? type : WGPUErrorType_Unknown, to_string(message));
  };
  wgpuDevicePopErrorScope(device, info);
  // wgpuInstanceWaitAny aborts on wgpu-native.
  while (!answer) wgpuInstanceProcessEvents(instance);
  return *answer;
}

} // namespace

ErrorScope::ErrorScope(WGPUInstance instance, WGPUDevice device)
    : instance_(instance), device_(device) {
  wgpuDevicePushErrorScope(device_, WGPUErrorFilter_Validation);
  wgpuDevicePushErrorScope(device_, WGPUErrorFilter_OutOfMemory);
}

ErrorScope::~ErrorScope() {
  if (open_) static_cast<void>(finish());
}

Status ErrorScope::finish() {
  open_ = false;
  // Running out of memory comes first: it makes the calls after it invalid.
  const Status memory = pop_scope(instance_, device_);
  const Status validation = pop_scope(instance_, device_);
  return memory ? validation : memory;
}

} // namespace upsweep::webgpu
