#include "upsweep/host/readback.hpp"

#include "host/gpu.hpp"

namespace upsweep::host {

using webgpu::Handle;

struct Readback::State {
  Handle<WGPUInstance> instance;
  Handle<WGPUBuffer> buffer;
  std::uint64_t skipped = 0; ///< Bytes of the first word that come before the view.
  std::uint64_t size = 0;
  Pending<Status> mapping;
  const std::byte* mapped = nullptr;
};

Result<Readback> Readback::start(WGPUInstance instance, WGPUDevice device, const View& from,
                                 std::uint64_t bytes) {
  if (instance == nullptr || device == nullptr)
    return Error{ErrorCode::invalid_argument, "the instance or the device is null"};
  if (const Status fits = check_transfer(from, bytes, 1); !fits) return fits.error();
  const std::uint64_t skipped = from.offset % word;
  const std::uint64_t copied = whole_words(skipped + bytes);

  webgpu::ErrorScope scope{instance, device};
  const WGPUBufferDescriptor descriptor{nullptr, webgpu::string_view("upsweep readback"),
                                        WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                        std::max(copied, word)};
  Handle buffer{wgpuDeviceCreateBuffer(device, &descriptor)};
  const Handle encoder{wgpuDeviceCreateCommandEncoder(device, nullptr)};
  wgpuCommandEncoderCopyBufferToBuffer(encoder, from.buffer, from.offset - skipped, buffer, 0,
                                       copied);
  const Handle commands{wgpuCommandEncoderFinish(encoder, nullptr)};
  // wgpu-native aborts on submitting invalid commands, or those of a destroyed buffer.
  if (const Status valid = scope.finish(); !valid) return valid.error();
  if (webgpu::would_abort_submit(instance, device, {{from.buffer}}, buffer))
    return Error{ErrorCode::invalid_argument, "a buffer has been destroyed"};

  WGPUCommandBuffer submitted = commands;
  webgpu::ErrorScope submitting{instance, device}; // Dawn tells of a destroyed buffer only here.
  wgpuQueueSubmit(Handle{wgpuDeviceGetQueue(device)}, 1, &submitted);
  if (const Status accepted = submitting.finish(); !accepted)
    return Error{ErrorCode::invalid_argument, accepted.error().message};
  const Pending<Status> mapping = start_mapping(buffer, WGPUMapMode_Read);
  return Readback{std::make_shared<State>(
      State{Handle<WGPUInstance>::share(instance), std::move(buffer), skipped, bytes, mapping})};
}

bool Readback::done() const { return state_->mapping.poll(state_->instance).has_value(); }

Result<Bytes> Readback::bytes() const {
  const std::optional<Status> answer = state_->mapping.poll(state_->instance);
  if (!answer) return Error{ErrorCode::invalid_argument, "the readback is not done yet"};
  if (!*answer) return answer->error();
  if (state_->mapped == nullptr) {
    state_->mapped = static_cast<const std::byte*>(
        wgpuBufferGetConstMappedRange(state_->buffer, 0, wgpuBufferGetSize(state_->buffer)));
  }
  return Bytes{state_->mapped + state_->skipped, static_cast<std::size_t>(state_->size)};
}

} // namespace upsweep::host
