#include "upsweep/context.hpp"

#include <cstdio>

#include "webgpu/executor.hpp"

namespace upsweep {
namespace {

void print(const Error& error) { std::fprintf(stderr, "upsweep: %s\n", error.message.c_str()); }

} // namespace

AdapterFacts adapter_facts(WGPUAdapter adapter) {
  WGPUAdapterInfo info{};
  if (adapter == nullptr || wgpuAdapterGetInfo(adapter, &info) != WGPUStatus_Success) return {};
  AdapterFacts facts{webgpu::to_string(info.vendor), webgpu::to_string(info.architecture),
                     webgpu::to_string(info.device), info.vendorID,
                     info.adapterType == WGPUAdapterType_CPU};
  // Only DXC has subgroups.
  facts.fxc =
      (info.backendType == WGPUBackendType_D3D11 || info.backendType == WGPUBackendType_D3D12) &&
      wgpuAdapterHasFeature(adapter, webgpu::subgroup_feature) == 0;
  wgpuAdapterInfoFreeMembers(info);
  return facts;
}

Context::Context(WGPUInstance instance, WGPUDevice device, const ContextOptions& options,
                 const std::function<void(const Error&)>& on_late_error)
    : executor_(std::make_shared<webgpu::Executor>(
          instance, device, options,
          webgpu::has_event_loop && !on_late_error ? print : on_late_error)) {}

Status Context::status() const { return executor_->status(); }
Workspace Context::workspace() const { return executor_->workspace(); }
bool Context::subgroups() const { return target().device().subgroups; }
const core::Target& Context::target() const { return executor_->target(); }

namespace webgpu {

Status compile(Executor& executor, const PlanFunction& plan) { return executor.compile(plan); }

Status warm(Executor& executor, const PlanFunction& plan) { return executor.warm(plan); }

Result<BoundCall> bind(Executor& executor, const PlanFunction& plan, const Workspace* workspace) {
  return executor.bind(plan, workspace != nullptr ? workspace : &executor.workspace(), {});
}

Result<BoundCall> bind(Executor& executor, const PlanFunction& plan,
                       std::span<const View> scratch) {
  return executor.bind(plan, nullptr, scratch);
}

Result<std::vector<ScratchNeed>> scratch(Executor& executor, const PlanFunction& plan) {
  return core::scratch_needs(executor.target(), plan);
}

} // namespace webgpu
} // namespace upsweep
