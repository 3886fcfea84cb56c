#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/survey.hpp"
#include "upsweep/call.hpp"
#include "webgpu/pipeline_cache.hpp"

namespace upsweep::webgpu {

/// What a BoundCall replays.
struct Commands {
  struct Step {
    Handle<WGPUComputePipeline> pipeline;
    Handle<WGPUBindGroup> bind_group;
    std::uint32_t groups_x = 0;
    std::uint32_t groups_y = 0;
    Handle<WGPUBuffer> indirect;
    std::uint64_t indirect_offset = 0;
  };

  std::vector<Step> steps;
  std::vector<std::string> labels;
  std::vector<View> overwritten;
  std::vector<Buffer> buffers;          ///< Arguments and scratch.
  std::vector<Handle<WGPUBuffer>> held; ///< Keeps those handles valid.
  Method method;
};

/// A buffer that Upsweep made.
struct Allocation {
  Handle<WGPUBuffer> buffer;
  Verdict verdict;

  /// Zero if there is none, or if it has turned out to have failed.
  std::uint64_t size() const {
    return buffer.get() != nullptr && verdict.status() ? wgpuBufferGetSize(buffer) : 0;
  }
};

struct ScratchPool {
  WGPUDevice device = nullptr; ///< The buffers keep it alive.
  std::vector<Allocation> buffers;
};

/// Turns plans into WebGPU objects, on one device. It knows no primitive.
class Executor {
public:
  /// It waits for WebGPU's errors unless there is an `on_late_error`.
  Executor(WGPUInstance instance, WGPUDevice device, const ContextOptions& options,
           const ErrorHandler& on_late_error);

  Status status() const;
  const core::Target& target() const { return target_; }
  const Workspace& workspace() const { return workspace_; }

  Status compile(const core::PlanFunction& plan);
  Status warm(const core::PlanFunction& plan);
  /// Scratch comes from `workspace` or, if that is null, from `scratch`.
  Result<BoundCall> bind(const core::PlanFunction& plan, const Workspace* workspace,
                         std::span<const View> scratch);

private:
  Result<Allocation> create_buffer(const char* label, std::uint64_t size, WGPUBufferUsage usage,
                                   const void* contents = nullptr) const;
  Result<std::vector<View>> grow(ScratchPool& pool, std::span<const ScratchNeed> needs) const;
  Result<BoundCall> bind(core::Plan plan, std::span<const View> scratch);

  Handle<WGPUInstance> instance_;
  Handle<WGPUDevice> device_;
  core::Target target_;
  ErrorHandler on_late_error_;
  PipelineCache pipelines_;
  Workspace workspace_;
  Allocation persistent_;
};

} // namespace upsweep::webgpu
