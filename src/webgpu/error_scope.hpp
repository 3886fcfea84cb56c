#pragma once

#include <functional>
#include <memory>

#include "upsweep/result.hpp"
#include "upsweep/webgpu.hpp"

namespace upsweep::webgpu {

using ErrorHandler = std::function<void(const Error&)>;
/// Restates WebGPU's error in the caller's terms.
using Explanation = std::function<Error(const Error&)>;

/// What WebGPU has said so far of the calls in one ErrorScope. Any thread may ask.
class Verdict {
public:
  /// Success until an error has arrived.
  Status status() const;
  bool is_final() const;

private:
  friend class ErrorScope;
  struct Answers;
  std::shared_ptr<Answers> answers_;
};

/// Catches the errors of the calls made while it lives.
class ErrorScope {
public:
  ErrorScope(WGPUInstance instance, WGPUDevice device);
  ErrorScope(const ErrorScope&) = delete;
  ErrorScope& operator=(const ErrorScope&) = delete;
  ~ErrorScope();

  /// Ends the scope, and polls the instance until WebGPU has answered.
  Status finish() { return finish({}, {}).status(); }
  /// The same, unless there is an `on_late_error`. Then it returns at once. An error that the
  /// Verdict does not have by then goes to the handler too.
  Verdict finish(const ErrorHandler& on_late_error, Explanation explain);

private:
  WGPUInstance instance_;
  WGPUDevice device_;
  bool open_ = true;
};

} // namespace upsweep::webgpu
