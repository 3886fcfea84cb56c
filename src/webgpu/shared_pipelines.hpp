#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "core/plan.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::webgpu {

struct Pipeline {
  Handle<WGPUComputePipeline> handle;
  Handle<WGPUBindGroupLayout> layout;
  Verdict verdict;
};

/// The pipelines that one device's Contexts asked for last. Compiling a kernel again would cost
/// time, and memory too: a driver may keep some for every pipeline that it has ever run.
class SharedPipelines {
public:
  /// Bounds what Contexts that have gone leave behind.
  static constexpr std::size_t capacity = 64;

  /// The same object for as long as anyone holds it. Holders must keep the device alive.
  static std::shared_ptr<SharedPipelines> of(WGPUDevice device);

  /// Only one that is known to have compiled.
  std::optional<Pipeline> find(const core::Kernel& kernel);
  void add(const core::Kernel& kernel, Pipeline pipeline);

private:
  std::mutex mutex_;
  std::list<std::pair<core::Kernel, Pipeline>> recent_; ///< The latest first.
};

} // namespace upsweep::webgpu
