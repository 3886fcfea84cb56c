#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/plan.hpp"
#include "upsweep/options.hpp"
#include "webgpu/shared_pipelines.hpp"

namespace upsweep::webgpu {

/// The compiled kernels of one Target. It does not keep the instance and the device alive.
class PipelineCache {
public:
  PipelineCache(WGPUInstance instance, WGPUDevice device, const TestSwitches& testing,
                ErrorHandler on_late_error);

  /// Compiles the plan's new kernels, all at once where the runtime allows it. A kernel
  /// whose error came late is refused from then on.
  Status compile(const core::Plan& plan);
  /// Of a kernel that has been compiled.
  const Pipeline& operator[](const core::Kernel& kernel) const { return pipelines_[kernel.id]; }

private:
  using Kernel = std::shared_ptr<const core::Kernel>;

  Pipeline create(const Kernel& kernel) const;
  Status compile(std::span<const Kernel> kernels);
  void keep(const core::Kernel& kernel, Pipeline pipeline);

  WGPUInstance instance_;
  WGPUDevice device_;
  ErrorHandler on_late_error_;
  std::function<void(std::string_view source)> on_kernel_;
  std::shared_ptr<SharedPipelines> shared_;
  std::vector<Pipeline> pipelines_; ///< By Kernel::id.
};

} // namespace upsweep::webgpu
