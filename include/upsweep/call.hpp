#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "upsweep/route.hpp"
#include "upsweep/view.hpp"
#include "upsweep/webgpu.hpp"

namespace upsweep {

namespace webgpu {
class Executor;
struct Commands;
struct ScratchPool;
} // namespace webgpu

/// Scratch buffers that grow on demand, by at least half. Any calls on one queue may share a
/// workspace, in any order. Growing leaves earlier calls their old buffers. Copies share the same
/// buffers.
class Workspace {
public:
  Workspace();

  /// Bytes held now.
  std::uint64_t size() const;
  /// Lets go of the buffers. Calls that are bound or recorded keep theirs.
  void clear();

private:
  friend class webgpu::Executor;
  std::shared_ptr<webgpu::ScratchPool> pool_;
};

/// A primitive with its arguments, ready to be recorded any number of times with no allocation.
/// It keeps its buffers and pipelines alive. Copies are cheap.
class BoundCall {
public:
  /// Leaves the pass's pipeline and bind group 0 changed.
  void record(WGPUComputePassEncoder pass) const;
  /// Records a compute pass of its own.
  void record(WGPUCommandEncoder encoder) const;

  /// One for each kernel, in order. Nested primitives show as "sort/pass 0/spine/scan".
  std::span<const std::string> labels() const;
  /// Records only the kernel of `labels()[index]`, for timing kernels apart.
  void record_kernel(WGPUComputePassEncoder pass, std::size_t index) const;
  /// Inputs that the call changes, widened to whole words: restore them to repeat the same work.
  std::span<const View> overwritten() const;
  /// The arguments' and scratch buffers. None may be destroyed or mapped when it is submitted.
  std::span<const Buffer> buffers() const;
  Method method() const;

private:
  friend class webgpu::Executor;
  explicit BoundCall(std::shared_ptr<const webgpu::Commands> commands);
  std::shared_ptr<const webgpu::Commands> commands_;
};

} // namespace upsweep
