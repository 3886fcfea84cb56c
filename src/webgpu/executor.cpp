#include "webgpu/executor.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace upsweep::webgpu {
namespace {

using core::BufferId;
using core::cat;

core::Capabilities capabilities(WGPUInstance instance, WGPUDevice device) {
  WGPULimits limits{};
  if (device == nullptr || wgpuDeviceGetLimits(device, &limits) != WGPUStatus_Success) return {};
  return {
      .subgroups = has_subgroups(instance, device),
      .needs_enable_subgroups = needs_enable_subgroups,
      .max_threads =
          std::min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
      .max_workgroup_bytes = limits.maxComputeWorkgroupStorageSize,
      .max_groups = limits.maxComputeWorkgroupsPerDimension,
      .max_storage_buffers = limits.maxStorageBuffersPerShaderStage,
      .max_binding_bytes = std::min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
      .doubles = !double_features.empty() &&
                 std::ranges::all_of(double_features,
                                     [&](WGPUFeatureName feature) {
                                       return wgpuDeviceHasFeature(device, feature) != 0;
                                     }),
  };
}

core::BufferFacts buffer_facts(Buffer buffer) {
  return {wgpuBufferGetSize(buffer), wgpuBufferGetUsage(buffer)};
}

} // namespace

Executor::Executor(WGPUInstance instance, WGPUDevice device, const ContextOptions& options,
                   const ErrorHandler& on_late_error)
    : instance_(Handle<WGPUInstance>::share(instance)), device_(Handle<WGPUDevice>::share(device)),
      target_(capabilities(instance, device), options), on_late_error_(on_late_error),
      pipelines_(instance, device, options.testing, on_late_error) {}

Status Executor::status() const {
  if (instance_.get() == nullptr) return Error{ErrorCode::invalid_argument, "instance: is null"};
  if (device_.get() == nullptr) return Error{ErrorCode::invalid_argument, "device: is null"};
  return target_.status();
}

Status Executor::compile(const core::PlanFunction& plan) {
  core::Planner builder{target_, buffer_facts};
  plan(builder);
  const auto finished = builder.finish();
  return finished ? pipelines_.compile(*finished) : finished.error();
}

Status Executor::warm(const core::PlanFunction& plan) {
  const auto kernels = core::plan_every_kernel(target_, buffer_facts, plan);
  return kernels ? pipelines_.compile(*kernels) : kernels.error();
}

Result<Allocation> Executor::create_buffer(const char* label, std::uint64_t size,
                                           WGPUBufferUsage usage, const void* contents) const {
  ErrorScope scope{instance_, device_};
  const WGPUBufferDescriptor descriptor{nullptr, string_view(label), usage, size,
                                        static_cast<WGPUBool>(contents != nullptr)};
  Handle buffer{wgpuDeviceCreateBuffer(device_, &descriptor)};
  const Verdict verdict = scope.finish(on_late_error_, [label, size](const Error& error) {
    return Error{error.code, cat(label, ": cannot allocate ", size, " bytes: ", error.message)};
  });
  // wgpu-native aborts on mapping a buffer that failed. It always answers at once.
  if (const Status created = verdict.status(); !created) return created.error();
  if (contents != nullptr) {
    // Dawn returns no buffer, and raises no error, if it has no memory to map.
    void* const mapped =
        buffer.get() == nullptr ? nullptr : wgpuBufferGetMappedRange(buffer, 0, size);
    if (mapped == nullptr) return Error{ErrorCode::out_of_memory, cat(label, ": cannot be mapped")};
    std::memcpy(mapped, contents, size);
    wgpuBufferUnmap(buffer);
  }
  return Allocation{std::move(buffer), verdict};
}

Result<std::vector<View>> Executor::grow(ScratchPool& pool,
                                         std::span<const ScratchNeed> needs) const {
  if (!pool.buffers.empty() && pool.device != device_) {
    return Error{ErrorCode::invalid_argument,
                 "workspace: holds buffers of another device; clear it"};
  }
  pool.device = device_;
  std::vector<View> views;
  for (const ScratchNeed& need : needs) {
    const std::size_t index = views.size();
    const std::uint64_t held = index < pool.buffers.size() ? pool.buffers[index].size() : 0;
    if (held < need.size) {
      const auto create = [&](std::uint64_t size) {
        return create_buffer("upsweep scratch", size,
                             WGPUBufferUsage_Storage | WGPUBufferUsage_Uniform |
                                 WGPUBufferUsage_Indirect);
      };
      // Room to spare keeps a count that creeps up from allocating every time.
      const std::uint64_t ample =
          std::min(core::round_up(held + held / 2, 16), target_.device().max_binding_bytes);
      auto buffer = create(std::max(need.size, ample));
      if (!buffer && ample > need.size) buffer = create(need.size);
      if (!buffer) return buffer.error();
      pool.buffers.resize(std::max(pool.buffers.size(), index + 1));
      // The old buffer is released, not destroyed: commands not yet submitted may use it.
      pool.buffers[index] = std::move(*buffer);
    }
    views.emplace_back(pool.buffers[index].buffer);
  }
  return views;
}

Result<BoundCall> Executor::bind(const core::PlanFunction& plan, const Workspace* workspace,
                                 std::span<const View> scratch) {
  core::Planner builder{target_, buffer_facts};
  plan(builder);
  auto finished = builder.finish();
  if (!finished) return finished.error();
  if (workspace == nullptr) {
    if (const Status fits = builder.check_scratch(*finished, scratch); !fits) return fits.error();
    return bind(std::move(*finished), scratch);
  }
  const auto grown = grow(*workspace->pool_, finished->scratch);
  if (!grown) return grown.error();
  return bind(std::move(*finished), *grown);
}

Result<BoundCall> Executor::bind(core::Plan plan, std::span<const View> scratch) {
  if (const Status compiled = pipelines_.compile(plan); !compiled) return compiled.error();
  if (persistent_.size() == 0) {
    auto persistent =
        create_buffer("upsweep persistent", core::persistent_bytes, WGPUBufferUsage_Storage);
    if (!persistent) return persistent.error();
    persistent_ = std::move(*persistent);
  }
  plan.parameters.resize(std::max<std::size_t>(plan.parameters.size(), 1));
  const auto parameters =
      create_buffer("upsweep parameters", plan.parameters.size() * sizeof(std::uint32_t),
                    WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage, plan.parameters.data());
  if (!parameters) return parameters.error();

  const auto resolve = [&](const core::Range& range) -> View {
    const BufferId& id = range.buffer;
    if (id.kind == BufferId::Kind::scratch) {
      return {scratch[id.scratch].buffer, scratch[id.scratch].offset + range.offset, range.size};
    }
    const Allocation& own = id.kind == BufferId::Kind::persistent ? persistent_ : *parameters;
    return {id.kind == BufferId::Kind::argument ? id.argument : own.buffer.get(), range.offset,
            range.size};
  };

  auto commands = std::make_shared<Commands>();
  const auto hold = [&](Buffer buffer) {
    if (buffer == nullptr || std::ranges::count(commands->buffers, buffer) != 0) return;
    commands->buffers.push_back(buffer);
    commands->held.push_back(Handle<WGPUBuffer>::share(buffer));
  };
  for (const View& view : scratch.first(plan.scratch.size())) hold(view.buffer);
  ErrorScope scope{instance_, device_};
  for (core::Dispatch& dispatch : plan.dispatches) {
    const Pipeline& pipeline = pipelines_[*dispatch.kernel];
    std::vector<WGPUBindGroupEntry> entries;
    for (const core::Range& range : dispatch.bindings) {
      const View view = resolve(range);
      hold(range.buffer.argument);
      entries.push_back({nullptr, static_cast<std::uint32_t>(entries.size()), view.buffer,
                         view.offset, view.size});
    }
    const WGPUBindGroupDescriptor descriptor{nullptr, string_view(dispatch.label), pipeline.layout,
                                             entries.size(), entries.data()};
    const View indirect = dispatch.indirect ? resolve(*dispatch.indirect) : View{};
    commands->steps.push_back({pipeline.handle,
                               Handle{wgpuDeviceCreateBindGroup(device_, &descriptor)},
                               dispatch.groups_x, dispatch.groups_y,
                               Handle<WGPUBuffer>::share(indirect.buffer), indirect.offset});
    commands->labels.push_back(std::move(dispatch.label));
  }
  if (const Status bound = scope.finish(on_late_error_, {}).status(); !bound) return bound.error();
  for (const View& view : plan.overwritten) hold(view.buffer);
  commands->overwritten = std::move(plan.overwritten);
  commands->method = plan.method;
  return BoundCall{std::move(commands)};
}

} // namespace upsweep::webgpu
