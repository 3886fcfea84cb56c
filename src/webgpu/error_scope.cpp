#include "webgpu/error_scope.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "webgpu/runtime.hpp"

namespace upsweep::webgpu {
namespace {

// Later ones are reported first: they make the calls after them invalid. Dawn calls a driver's
// refusal of a kernel internal, and wgpu-native aborts on that filter.
constexpr WGPUErrorFilter filters[] = {
    WGPUErrorFilter_Validation,
#ifndef UPSWEEP_WGPU_NATIVE
    WGPUErrorFilter_Internal,
#endif
    WGPUErrorFilter_OutOfMemory,
};

Status to_status(WGPUErrorType type, std::string message) {
  if (type == WGPUErrorType_NoError) return {};
  // wgpu-native reports a failed allocation as a validation error.
  const bool out_of_memory =
      type == WGPUErrorType_OutOfMemory || message.find("Not enough memory") != std::string::npos;
  return Error{out_of_memory ? ErrorCode::out_of_memory : ErrorCode::device, std::move(message)};
}

} // namespace

struct Verdict::Answers {
  /// The userdata of one scope's callback. Those may run in any order.
  struct Question {
    std::shared_ptr<Answers> answers;
    std::size_t scope;
  };

  void take(std::size_t scope, Status answer) {
    std::unique_lock lock{mutex};
    of_scopes[scope] = std::move(answer);
    if (--missing != 0) return;
    const auto failed = std::ranges::find_if(of_scopes, [](const Status& each) { return !each; });
    if (failed != of_scopes.end()) status = explain ? explain(failed->error()) : failed->error();
    explain = {};
    const ErrorHandler handler = std::exchange(on_late_error, {});
    lock.unlock();
    if (handler && !status) handler(status.error());
  }

  std::mutex mutex;
  std::array<Status, std::size(filters)> of_scopes;
  std::size_t missing = std::size(filters);
  Status status;
  Explanation explain;
  ErrorHandler on_late_error;
};

Status Verdict::status() const {
  if (!answers_) return {};
  const std::scoped_lock lock{answers_->mutex};
  return answers_->status;
}

bool Verdict::is_final() const {
  if (!answers_) return true;
  const std::scoped_lock lock{answers_->mutex};
  return answers_->missing == 0;
}

ErrorScope::ErrorScope(WGPUInstance instance, WGPUDevice device)
    : instance_(instance), device_(device) {
  for (const WGPUErrorFilter filter : filters) wgpuDevicePushErrorScope(device_, filter);
}

ErrorScope::~ErrorScope() {
  if (open_) finish([](const Error&) {}, {});
}

Verdict ErrorScope::finish(const ErrorHandler& on_late_error, Explanation explain) {
  using Question = Verdict::Answers::Question;
  open_ = false;
  Verdict verdict;
  const auto& answers = verdict.answers_ = std::make_shared<Verdict::Answers>();
  answers->explain = std::move(explain);
  WGPUPopErrorScopeCallbackInfo info{};
  info.mode =
      has_event_loop ? WGPUCallbackMode_AllowSpontaneous : WGPUCallbackMode_AllowProcessEvents;
  info.callback = [](WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                     void* userdata, void*) {
    const std::unique_ptr<Question> question{static_cast<Question*>(userdata)};
    const bool popped = status == WGPUPopErrorScopeStatus_Success;
    question->answers->take(question->scope,
                            to_status(popped ? type : WGPUErrorType_Unknown, to_string(message)));
  };
  for (std::size_t scope = 0; scope < std::size(filters); ++scope) {
    info.userdata1 = new Question{answers, scope};
    wgpuDevicePopErrorScope(device_, info);
  }
  if (on_late_error) {
    const std::scoped_lock lock{answers->mutex};
    if (answers->missing != 0) answers->on_late_error = on_late_error;
  } else {
    // wgpuInstanceWaitAny aborts on wgpu-native.
    while (!verdict.is_final()) wgpuInstanceProcessEvents(instance_);
  }
  return verdict;
}

} // namespace upsweep::webgpu
