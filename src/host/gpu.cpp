#include "host/gpu.hpp"

#include <cstring>
#include <list>
#include <mutex>
#include <tuple>
#include <utility>

#include "core/text.hpp"
#include "host/pending.hpp"

namespace upsweep::host {

using core::cat;
using webgpu::Handle;

/// What WebGPU has reported through a device's callbacks, which may run on any thread.
struct Faults {
  std::mutex mutex;
  Status lost;
  Status uncaptured;
};

namespace {

void report(void* to, Status Faults::* kind, std::string_view prefix, WGPUStringView message) {
  Faults& faults = *static_cast<Faults*>(to);
  const std::scoped_lock lock{faults.mutex};
  if (faults.*kind)
    faults.*kind = Error{ErrorCode::device, cat(prefix, webgpu::to_string(message))};
}

/// The result is never freed: a Context may keep the device alive, even while the program exits.
Faults* listen(WGPUDeviceDescriptor& descriptor) {
  static auto* const all = new std::pair<std::mutex, std::list<Faults>>;
  const std::scoped_lock lock{all->first};
  Faults* faults = &all->second.emplace_back();
  auto& lost = descriptor.deviceLostCallbackInfo;
  lost.mode = WGPUCallbackMode_AllowSpontaneous;
  lost.userdata1 = faults;
  lost.callback = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView message, void* to,
                     void*) { report(to, &Faults::lost, "the device was lost: ", message); };
  auto& error = descriptor.uncapturedErrorCallbackInfo;
  error.userdata1 = faults;
  error.callback = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* to, void*) {
    report(to, &Faults::uncaptured, "an earlier WebGPU call failed: ", message);
  };
  return faults;
}

WGPULimits required_limits(WGPUAdapter adapter, Limits choice) {
  WGPULimits limits{};
  if (choice == Limits::largest) {
    wgpuAdapterGetLimits(adapter, &limits);
    return limits;
  }
  // A limit with all bits set is undefined, and gets its default.
  std::memset(&limits, 0xff, sizeof limits);
  limits.nextInChain = nullptr;
  if (choice == Limits::compatibility) {
    limits.maxComputeInvocationsPerWorkgroup = 128;
    limits.maxComputeWorkgroupSizeX = 128;
    limits.maxComputeWorkgroupSizeY = 128;
  }
  return limits;
}

Result<WGPUDevice> request_device(const Adapter& adapter, const WGPUDeviceDescriptor& descriptor) {
  using Answer = Pending<Result<WGPUDevice>>;
  const Answer answer;
  WGPURequestDeviceCallbackInfo info{};
  info.mode = WGPUCallbackMode_AllowProcessEvents;
  info.userdata1 = answer.promise();
  info.callback = [](WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                     void* promise, void*) {
    if (status == WGPURequestDeviceStatus_Success) {
      Answer::resolve(promise, device);
    } else {
      Answer::resolve(promise, Error{ErrorCode::device,
                                     cat("cannot open the device: ", webgpu::to_string(message))});
    }
  };
  wgpuAdapterRequestDevice(adapter.handle, &descriptor, info);
  return answer.wait(adapter.instance);
}

} // namespace

Status Gpu::take_fault() const {
  if (Status own = check_process(); !own) return own;
  const std::scoped_lock lock{faults_->mutex};
  return faults_->lost ? std::exchange(faults_->uncaptured, {}) : faults_->lost;
}

Result<std::shared_ptr<Gpu>> Gpu::open(const DeviceOptions& options) {
  auto adapter = choose_adapter(options.adapter);
  if (!adapter) return adapter.error();

  std::vector<WGPUFeatureName> features;
  if (options.subgroups && adapter->info.subgroups) features.push_back(webgpu::subgroup_feature);
  if (adapter->info.timestamps) features.push_back(WGPUFeatureName_TimestampQuery);
  for (const WGPUFeatureName feature : webgpu::double_features) {
    if (options.limits == Limits::largest && wgpuAdapterHasFeature(adapter->handle, feature) != 0)
      features.push_back(feature);
  }
  const WGPULimits limits = required_limits(adapter->handle, options.limits);

  auto gpu = std::make_shared<Gpu>();
  WGPUDeviceDescriptor descriptor{};
  descriptor.requiredFeatureCount = features.size();
  descriptor.requiredFeatures = features.data();
  descriptor.requiredLimits = &limits;
  gpu->faults_ = listen(descriptor);
  const auto device = request_device(*adapter, descriptor);
  if (!device) return device.error();

  gpu->adapter = std::move(*adapter);
  gpu->device = Handle{*device};
  gpu->queue = Handle{wgpuDeviceGetQueue(*device)};
  wgpuDeviceGetLimits(*device, &gpu->limits);
  auto spare = gpu->buffer(word, WGPUBufferUsage_CopyDst);
  if (!spare) return spare.error();
  gpu->spare = std::move(*spare);
  return gpu;
}

Status Gpu::checked(const std::function<Status()>& calls) const {
  if (Status own = check_process(); !own) return own;
  webgpu::ErrorScope scope{adapter.instance, device};
  const Status returned = calls();
  const Status caught = scope.finish();
  // Errors of a lost device bypass the scope.
  if (Status healthy = take_fault(); !healthy) return healthy;
  return returned ? caught : returned;
}

Result<Handle<WGPUBuffer>> Gpu::buffer(std::uint64_t size, WGPUBufferUsage usage) const {
  WGPUBufferDescriptor descriptor{};
  descriptor.size = size;
  descriptor.usage = usage;
  Handle<WGPUBuffer> buffer;
  const Status created = checked([&] {
    buffer = Handle{wgpuDeviceCreateBuffer(device, &descriptor)};
    return Status{};
  });
  if (created) return buffer;
  if (created.error().code != ErrorCode::out_of_memory) return created.error();
  return Error{ErrorCode::out_of_memory,
               cat("the device has no memory left for a buffer of ", size, " bytes")};
}

Status Gpu::check_alive(std::span<const Buffer> buffers) const {
  if (!webgpu::would_abort_submit(adapter.instance, device, buffers, spare)) return {};
  if (Status healthy = take_fault(); !healthy) return healthy;
  return Error{ErrorCode::invalid_argument, "a buffer has been destroyed"};
}

Status Gpu::submit(const std::function<Status(WGPUCommandEncoder)>& record) {
  Handle<WGPUCommandBuffer> commands;
  // wgpu-native aborts if an invalid command buffer is submitted, even inside an error scope.
  Status valid = checked([&] {
    const Handle encoder{wgpuDeviceCreateCommandEncoder(device, nullptr)};
    Status recorded = record(encoder);
    if (recorded) commands = Handle{wgpuCommandEncoderFinish(encoder, nullptr)};
    return recorded;
  });
  // A software driver's submit waits for earlier work, and cannot be interrupted meanwhile.
  if (valid && interrupt && adapter.info.facts.software) valid = await(fence());
  if (!valid) return valid;
  WGPUCommandBuffer submitted = commands;
  wgpuQueueSubmit(queue, 1, &submitted);
  has_queued_writes = false;
  return take_fault();
}

Pending<Status> Gpu::fence() const {
  Pending<Status> done;
  WGPUQueueWorkDoneCallbackInfo info{};
  info.mode = WGPUCallbackMode_AllowProcessEvents;
  info.userdata2 = done.promise();
  // Only some versions of webgpu.h pass a message; userdata2 is last in all.
  info.callback = [](WGPUQueueWorkDoneStatus status, auto... rest) {
    Pending<Status>::resolve(std::get<sizeof...(rest) - 1>(std::tuple{rest...}),
                             status == WGPUQueueWorkDoneStatus_Success
                                 ? Status{}
                                 : Error{ErrorCode::device, "the device did not finish its work"});
  };
  wgpuQueueOnSubmittedWorkDone(queue, info);
  return done;
}

Status Gpu::await(const Pending<Status>& answer) {
  const std::optional<Status> answered = answer.wait(adapter.instance, [this] {
    if (!interrupt) return false;
    // Any call that it makes must leave the waiting call's buffers alone.
    auto buffers = std::exchange(kept_buffers, {});
    Staging transfers = std::exchange(staging, Staging{*this});
    const bool stops = interrupt();
    kept_buffers = std::move(buffers);
    staging = std::move(transfers);
    return stops;
  });
  if (Status healthy = take_fault(); !healthy) return healthy;
  return answered ? *answered : Error{ErrorCode::device, "the wait was interrupted"};
}

Status Gpu::flush() {
  if (!has_queued_writes) return take_fault();
  return submit([](WGPUCommandEncoder) { return Status{}; });
}

Status Gpu::wait() {
  if (Status flushed = flush(); !flushed) return flushed;
  return await(fence());
}

Status Gpu::pace(std::uint64_t bytes) {
  constexpr std::uint64_t batch = 8U << 20U;
  constexpr std::uint64_t overhead = 16U << 10U; // Of a buffer's or a write's own bookkeeping.
  unfenced_bytes_ += bytes + overhead;
  if (unfenced_bytes_ < batch) return {};
  unfenced_bytes_ = 0;
  if (Status flushed = flush(); !flushed) return flushed;
  // Waiting for the batch before this one leaves the GPU work to do meanwhile.
  const auto earlier = std::exchange(last_fence_, fence());
  return earlier ? await(*earlier) : Status{};
}

} // namespace upsweep::host
