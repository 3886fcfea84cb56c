#include "webgpu/pipeline_cache.hpp"

#include <algorithm>
#include <future>
#include <utility>

namespace upsweep::webgpu {
namespace {

WGPUBufferBindingType to_webgpu(core::BindingType type) {
  switch (type) {
  case core::BindingType::uniform: return WGPUBufferBindingType_Uniform;
  case core::BindingType::read_only_storage: return WGPUBufferBindingType_ReadOnlyStorage;
  case core::BindingType::storage: break;
  }
  return WGPUBufferBindingType_Storage;
}

} // namespace

Pipeline PipelineCache::create(const Kernel& kernel) const {
  ErrorScope scope{instance_, device_};
  const WGPUStringView label = string_view(kernel->name);

  WGPUShaderSourceWGSL source{};
  source.chain.sType = WGPUSType_ShaderSourceWGSL;
  source.code = string_view(kernel->source);
  const WGPUShaderModuleDescriptor module_descriptor{&source.chain, label};
  const Handle module{wgpuDeviceCreateShaderModule(device_, &module_descriptor)};

  std::vector<WGPUBindGroupLayoutEntry> entries(kernel->bindings.size());
  for (std::uint32_t index = 0; index < entries.size(); ++index) {
    entries[index].binding = index;
    entries[index].visibility = WGPUShaderStage_Compute;
    entries[index].buffer.type = to_webgpu(kernel->bindings[index]);
  }
  const WGPUBindGroupLayoutDescriptor group_descriptor{nullptr, label, entries.size(),
                                                       entries.data()};
  Handle layout{wgpuDeviceCreateBindGroupLayout(device_, &group_descriptor)};
  WGPUBindGroupLayout group_layout = layout;
  const WGPUPipelineLayoutDescriptor layout_descriptor{nullptr, label, 1, &group_layout};
  const Handle pipeline_layout{wgpuDeviceCreatePipelineLayout(device_, &layout_descriptor)};

  WGPUComputePipelineDescriptor descriptor{nullptr, label, pipeline_layout};
  descriptor.compute.module = module;
  descriptor.compute.entryPoint = string_view("main");
  Handle pipeline{wgpuDeviceCreateComputePipeline(device_, &descriptor)};
  const auto explain = [kernel](const Error& error) {
    return error.code == ErrorCode::device ? core::explain_compile_error(*kernel, error.message)
                                           : error;
  };
  return {std::move(pipeline), std::move(layout), scope.finish(on_late_error_, explain)};
}

PipelineCache::PipelineCache(WGPUInstance instance, WGPUDevice device, const TestSwitches& testing,
                             ErrorHandler on_late_error)
    : instance_(instance), device_(device), on_late_error_(std::move(on_late_error)),
      on_kernel_(testing.on_kernel),
      shared_(testing.own_pipelines ? std::make_shared<SharedPipelines>()
                                    : SharedPipelines::of(device)) {}

void PipelineCache::keep(const core::Kernel& kernel, Pipeline pipeline) {
  pipelines_[kernel.id] = std::move(pipeline);
  if (on_kernel_) on_kernel_(kernel.source);
}

Status PipelineCache::compile(std::span<const Kernel> kernels) {
  // Allowing both policies lets the standard library do without a thread if it cannot get one.
  const auto policy = is_thread_safe && kernels.size() > 1
                          ? std::launch::async | std::launch::deferred
                          : std::launch::deferred;
  std::vector<std::future<Pipeline>> pending;
  pending.reserve(kernels.size());
  for (const Kernel& kernel : kernels) {
    pending.push_back(std::async(policy, [&] { return create(kernel); }));
  }
  // Threads may share one stack of error scopes, so an error casts doubt on every pipeline.
  std::vector<Pipeline> created;
  for (auto& future : pending) {
    if (Status compiled = created.emplace_back(future.get()).verdict.status(); !compiled)
      return compiled;
  }
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    shared_->add(*kernels[index], created[index]);
    keep(*kernels[index], std::move(created[index]));
  }
  return {};
}

Status PipelineCache::compile(const core::Plan& plan) {
  std::vector<Kernel> fresh;
  for (const core::Dispatch& dispatch : plan.dispatches) {
    const Kernel& kernel = dispatch.kernel;
    if (kernel->id >= pipelines_.size()) pipelines_.resize(kernel->id + 1);
    if (Status earlier = pipelines_[kernel->id].verdict.status(); !earlier) return earlier;
    if (pipelines_[kernel->id].handle.get() != nullptr || std::ranges::count(fresh, kernel) != 0)
      continue;
    if (auto known = shared_->find(*kernel)) {
      keep(*kernel, *std::move(known));
    } else {
      fresh.push_back(kernel);
    }
  }
  if (fresh.size() > 1 && compile(fresh)) return {};

  // One at a time, an error is known to be that kernel's.
  for (const Kernel& kernel : fresh) {
    if (Status compiled = compile(std::span{&kernel, 1}); !compiled) return compiled;
  }
  return {};
}

} // namespace upsweep::webgpu
