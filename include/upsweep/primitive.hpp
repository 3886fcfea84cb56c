#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "upsweep/call.hpp"
#include "upsweep/program.hpp"

namespace upsweep {

namespace webgpu {
/// The part of Primitive that does not depend on the arguments' type.
using PlanFunction = std::function<void(core::Planner&)>;
Status compile(Executor& executor, const PlanFunction& plan);
Status warm(Executor& executor, const PlanFunction& plan);
Result<BoundCall> bind(Executor& executor, const PlanFunction& plan, const Workspace* workspace);
Result<BoundCall> bind(Executor& executor, const PlanFunction& plan, std::span<const View> scratch);
Result<std::vector<ScratchNeed>> scratch(Executor& executor, const PlanFunction& plan);
} // namespace webgpu

/// A primitive on one device. A refused call records nothing. Binding compiles the kernels that
/// are new to the Context, and may poll the instance to learn of errors; nothing here submits
/// work or waits for the GPU.
template <class Args> class Primitive {
public:
  /// Binds with the Context's own workspace.
  Result<BoundCall> bind(const Args& args) const {
    return webgpu::bind(*executor_, planning(args), nullptr);
  }
  Result<BoundCall> bind(const Args& args, const Workspace& workspace) const {
    return webgpu::bind(*executor_, planning(args), &workspace);
  }
  /// Binds with the caller's scratch: for each entry of `scratch(args)`, a buffer of its own that
  /// no argument uses, viewed from a multiple of 256 bytes.
  Result<BoundCall> bind(const Args& args, std::span<const View> scratch) const {
    return webgpu::bind(*executor_, planning(args), scratch);
  }

  /// Binds and records at once, into a command encoder or a compute pass.
  template <class Encoder> Status record(Encoder encoder, const Args& args) const {
    if (encoder == nullptr) return Error{ErrorCode::invalid_argument, "encoder: is null"};
    const auto call = bind(args);
    if (!call) return call.error();
    call->record(encoder);
    return {};
  }

  /// Compiles every kernel that this call can need with these or smaller counts, and with its views
  /// at any offsets, so that binding such a call compiles nothing.
  Status warm(const Args& args) const { return webgpu::warm(*executor_, planning(args)); }

  /// Scratch that is enough for this call and for the same call with any smaller count. The
  /// buffers in `args` are not looked at and may be placeholder()s, so a GpuCount needs a capacity,
  /// and a scatter-reduce's output a size.
  Result<std::vector<ScratchNeed>> scratch(const Args& args) const {
    return webgpu::scratch(*executor_, planning(args));
  }

private:
  friend class Context;
  Primitive(std::shared_ptr<webgpu::Executor> executor,
            std::shared_ptr<const Program<Args>> program)
      : executor_(std::move(executor)), program_(std::move(program)) {}

  webgpu::PlanFunction planning(const Args& args) const {
    return [this, &args](core::Planner& planner) { program_->plan(planner, args); };
  }

  std::shared_ptr<webgpu::Executor> executor_;
  std::shared_ptr<const Program<Args>> program_;
};

} // namespace upsweep
