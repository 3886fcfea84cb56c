#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/plan.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::webgpu {

struct Pipeline {
  Handle<WGPUComputePipeline> handle;
  Handle<WGPUBindGroupLayout> layout;
};

/// The compiled kernels of one Target. It does not keep the instance and the device alive.
class PipelineCache {
public:
  using Observer = std::function<void(std::string_view source)>;

  PipelineCache(WGPUInstance instance, WGPUDevice device, Observer on_kernel)
      : instance_(instance), device_(device), on_kernel_(std::move(on_kernel)) {}

  /// Compiles the plan's new kernels, all at once where the runtime allows it.
  Status compile(const core::Plan& plan);
  /// Of a kernel that has been compiled.
  const Pipeline& operator[](const core::Kernel& kernel) const { return pipelines_[kernel.id]; }

private:
  Status compile(std::span<const core::Kernel* const> kernels);

  WGPUInstance instance_;
  WGPUDevice device_;
  Observer on_kernel_;
  std::vector<Pipeline> pipelines_; ///< By Kernel::id.
};

} // namespace upsweep::webgpu
