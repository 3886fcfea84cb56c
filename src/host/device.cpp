#include "upsweep/host/device.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "host/gpu.hpp"

namespace upsweep::host {

using core::cat;

Device::Device(std::shared_ptr<Gpu> gpu, const ContextOptions& options)
    : gpu_(std::move(gpu)), context_(gpu_->adapter.instance, gpu_->device, options) {}

Result<Device> Device::create(std::shared_ptr<Gpu> gpu, ContextOptions options) {
  if (!options.adapter) options.adapter = gpu->adapter.info.facts;
  Device device{std::move(gpu), options};
  if (const Status usable = device.context().status(); !usable) return usable.error();
  return device;
}

Result<Device> Device::open(const DeviceOptions& options) {
  auto gpu = Gpu::open(options);
  if (!gpu) return gpu.error();
  return create(std::move(*gpu), options.context);
}

Result<Device> Device::with_context(ContextOptions options) const {
  return create(gpu_, std::move(options));
}

WGPUInstance Device::instance() const { return gpu_->adapter.instance; }
WGPUAdapter Device::adapter() const { return gpu_->adapter.handle; }
WGPUDevice Device::handle() const { return gpu_->device; }
WGPUQueue Device::queue() const { return gpu_->queue; }
const WGPULimits& Device::limits() const { return gpu_->limits; }
const AdapterInfo& Device::info() const { return gpu_->adapter.info; }
double Device::timestamp_period() const { return webgpu::timestamp_period(queue()); }
Status Device::status() const { return gpu_->take_fault(); }
Status Device::wait() const { return gpu_->wait(); }

void Device::set_interrupt(std::function<bool()> stop) const { gpu_->interrupt = std::move(stop); }

void Device::trim() const {
  if (!check_process()) return;
  gpu_->kept_buffers.clear();
  gpu_->staging = Staging{*gpu_};
  context_.workspace().clear();
  // WebGPU frees a buffer once the work that uses it is done. A lost device says so again.
  static_cast<void>(wait());
}

Result<DeviceBuffer> Device::buffer(std::uint64_t bytes, WGPUBufferUsage usage) const {
  const std::uint64_t largest = limits().maxBufferSize / word * word;
  if (bytes > largest) {
    return Error{ErrorCode::limit_exceeded,
                 cat("a buffer of ", bytes, " bytes is past this device's limit of ", largest)};
  }
  if (const Status room = gpu_->pace(bytes); !room) return room.error();
  const auto created = gpu_->buffer(std::max(word, whole_words(bytes)), usage);
  if (!created) return created.error();
  // Dropping a reference, unlike destroying, leaves recorded commands valid.
  wgpuBufferAddRef(*created);
  return DeviceBuffer{{created->get(), wgpuBufferRelease}, bytes};
}

Status Device::check_view(const View& view, std::uint64_t count, std::size_t element_size) {
  return check_transfer(view, count, element_size);
}

Status check_transfer(const View& view, std::uint64_t count, std::size_t element_size) {
  const auto refuse = [](std::string why) {
    return Error{ErrorCode::invalid_argument, std::move(why)};
  };
  if (!view) return refuse("the view has no buffer");
  if (view.stride != 0) return refuse("the view is strided; transfers need a packed one");
  const std::uint64_t size = wgpuBufferGetSize(view.buffer);
  const std::uint64_t room = std::min(view.size, size - std::min(size, view.offset));
  if (count > room / element_size) {
    return refuse(cat("the view holds ", room, " bytes, too few for ", count, " elements of ",
                      element_size, " bytes"));
  }
  return {};
}

Status Device::write_bytes(const View& to, Bytes data) const {
  if (Status fits = check_view(to, data.size(), 1); !fits) return fits;
  if (to.offset % word != 0) {
    return Error{ErrorCode::invalid_argument,
                 cat("the view's offset is ", to.offset, "; a write needs a multiple of 4")};
  }
  return data.empty() ? Status{} : gpu_->staging.write(to.buffer, to.offset, data);
}

Status Device::read_bytes(const View& from, WritableBytes out) const {
  if (Status fits = check_view(from, out.size(), 1); !fits) return fits;
  if (Status alive = gpu_->check_alive({{from.buffer}}); !alive) return alive;
  return read_unchecked(*this, from, out);
}

Status Device::submit_commands(const std::function<Status(WGPUCommandEncoder)>& record) const {
  return gpu_->submit(record);
}

Status Device::check(const BoundCall& call) const { return gpu_->check_alive(call.buffers()); }

Status Device::submit(const BoundCall& call) const {
  if (Status usable = check(call); !usable) return usable;
  if (Status seen = observer_ ? observer_(call) : Status{}; !seen) return seen;
  return submit([&](WGPUCommandEncoder encoder) { call.record(encoder); });
}

} // namespace upsweep::host
