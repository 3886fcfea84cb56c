#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "upsweep/options.hpp"
#include "upsweep/primitive.hpp"
#include "upsweep/primitives.hpp"
#include "upsweep/workgroup.hpp"

namespace upsweep {

AdapterFacts adapter_facts(WGPUAdapter adapter);

/// Upsweep on the caller's device: a pipeline cache and a default workspace. It holds references
/// to the handles, and primitives and bound calls may outlive it. Copies share one cache, and
/// Contexts on one device reuse each other's recent pipelines.
///
/// Use a Context and its primitives from one thread at a time; on wgpu-native, whose error scopes
/// are shared, the whole device while creating or binding. A BoundCall is immutable, and any thread
/// may record it.
class Context {
public:
  /// Creating and binding poll the instance to learn of WebGPU's errors, unless there is an
  /// `on_late_error`. Then they never wait, and it gets each error that WebGPU reports after they
  /// have returned, even once the Context is gone. Under Emscripten they never wait in any case,
  /// and such errors are by default printed.
  Context(WGPUInstance instance, WGPUDevice device, const ContextOptions& options = {},
          const std::function<void(const Error&)>& on_late_error = {});

  /// Why the Context cannot work, such as a null handle or a refused profile. Creating a
  /// primitive gives the same error.
  Status status() const;

  // `Result<Sort> sort(const SortDescriptor&)`, and so on for each primitive: see create().
#define UPSWEEP_FACTORY(Name, name)                                                                \
  Result<Primitive<Name##Args>> name(const Name##Descriptor& descriptor = {}) const {              \
    return create(descriptor);                                                                     \
  }
  UPSWEEP_PRIMITIVES(UPSWEEP_FACTORY)
#undef UPSWEEP_FACTORY

  /// Checks a descriptor, and compiles the user's WGSL in it.
  template <class Descriptor>
  Result<Primitive<typename Descriptor::Args>> create(const Descriptor& descriptor) const {
    if (const Status usable = status(); !usable) return usable.error();
    auto program = make_program(target(), descriptor);
    if (!program) return program.error();
    const Status compiled = webgpu::compile(
        *executor_, [&](core::Planner& planner) { (*program)->plan_check(planner); });
    if (!compiled) return compiled.error();
    return Primitive<typename Descriptor::Args>{executor_, std::move(*program)};
  }

  /// WGSL for scans, reductions and sorts in a kernel of the user's own, on this device.
  Result<std::string> workgroup(const WorkgroupDescriptor& descriptor) const {
    if (const Status usable = status(); !usable) return usable.error();
    return workgroup_wgsl(target(), descriptor);
  }

  /// The workspace of calls that name no scratch.
  Workspace workspace() const;
  /// Whether kernels use subgroups.
  bool subgroups() const;

private:
  const core::Target& target() const;

  std::shared_ptr<webgpu::Executor> executor_;
};

} // namespace upsweep
