#include "upsweep/call.hpp"

#include <utility>

#include "webgpu/executor.hpp"

namespace upsweep {

Workspace::Workspace() : pool_(std::make_shared<webgpu::ScratchPool>()) {}

std::uint64_t Workspace::size() const {
  std::uint64_t bytes = 0;
  for (const webgpu::Allocation& buffer : pool_->buffers) bytes += buffer.size();
  return bytes;
}

void Workspace::clear() { pool_->buffers.clear(); }

BoundCall::BoundCall(std::shared_ptr<const webgpu::Commands> commands)
    : commands_(std::move(commands)) {}

void BoundCall::record_kernel(WGPUComputePassEncoder pass, std::size_t index) const {
  if (pass == nullptr || index >= commands_->steps.size()) return;
  const webgpu::Commands::Step& step = commands_->steps[index];
  wgpuComputePassEncoderPushDebugGroup(pass, webgpu::string_view(commands_->labels[index]));
  wgpuComputePassEncoderSetPipeline(pass, step.pipeline);
  wgpuComputePassEncoderSetBindGroup(pass, 0, step.bind_group, 0, nullptr);
  if (step.indirect.get() != nullptr) {
    wgpuComputePassEncoderDispatchWorkgroupsIndirect(pass, step.indirect, step.indirect_offset);
  } else {
    wgpuComputePassEncoderDispatchWorkgroups(pass, step.groups_x, step.groups_y, 1);
  }
  wgpuComputePassEncoderPopDebugGroup(pass);
}

void BoundCall::record(WGPUComputePassEncoder pass) const {
  for (std::size_t index = 0; index < commands_->steps.size(); ++index) record_kernel(pass, index);
}

void BoundCall::record(WGPUCommandEncoder encoder) const {
  if (encoder == nullptr) return;
  // The pass is named for the primitive, which starts the last label.
  const std::string_view last = labels().empty() ? std::string_view{} : labels().back();
  const WGPUComputePassDescriptor named{nullptr,
                                        webgpu::string_view(last.substr(0, last.find('/')))};
  const webgpu::Handle pass{wgpuCommandEncoderBeginComputePass(encoder, &named)};
  record(pass.get());
  wgpuComputePassEncoderEnd(pass);
}

std::span<const std::string> BoundCall::labels() const { return commands_->labels; }
std::span<const View> BoundCall::overwritten() const { return commands_->overwritten; }
std::span<const Buffer> BoundCall::buffers() const { return commands_->buffers; }
Method BoundCall::method() const { return commands_->method; }

} // namespace upsweep
