#include "gpu_job.hpp"

#include <algorithm>

#include "input_file.hpp"

namespace upsweep::bench {
namespace {

void copy(WGPUCommandEncoder encoder, const host::DeviceBuffer& from,
          const host::DeviceBuffer& to) {
  wgpuCommandEncoderCopyBufferToBuffer(encoder, from, 0, to, 0, from.size());
}

} // namespace

Result<GpuJob> GpuJob::upload(Devices& devices, const Task& task, bool many_variants) {
  auto job = load_job(task);
  if (!job) return job.error();
  const auto device = devices.device(task.entry);
  if (!device) return device.error();
  GpuJob made{devices, *device, task.entry, *std::move(job), many_variants};
  for (const Array& array : made.job_.arrays) {
    const auto buffer = device->buffer(array.buffer_size);
    if (!buffer) return buffer.error();
    made.storage_.push_back({*buffer});
  }
  Status ok = made.send_inputs();
  for (std::size_t i = 0; ok && i < made.storage_.size(); ++i) {
    const Array& array = made.job_.arrays[i];
    Storage& storage = made.storage_[i];
    if (array.contents && array.is_result) ok = made.clone(storage.buffer, storage.original);
  }
  if (!ok) return ok.error();
  return made;
}

Result<Validated> GpuJob::validate(const Variant& variant) {
  using Bind = decltype(Validated::bind);
  const auto context = devices_->context(entry_, variant);
  if (!context) return context.error();
  std::vector<Buffer> buffers(storage_.size());
  std::ranges::transform(storage_, buffers.begin(), &Storage::buffer);
  const auto create = [&](const auto& use) -> Result<Bind> {
    const auto primitive = context->create(use.descriptor);
    if (!primitive) return primitive.error();
    return Bind{[primitive = *primitive, args = verify::placed(use, buffers)] {
      return primitive.bind(args);
    }};
  };

  const auto start = std::chrono::steady_clock::now();
  const auto bind = std::visit(create, job_.use_with(variant.algorithm));
  if (!bind) return bind.error();
  const auto call = (*bind)();
  const Microseconds first_bind = std::chrono::steady_clock::now() - start;
  // The call keeps its scratch, and the Context, which may live long, lets go of it.
  const std::uint64_t scratch_bytes = context->workspace().size();
  context->workspace().clear();
  if (!call) return call.error();
  if (const Status right = check(*call); !right) return right.error();
  return Validated{*call, *bind, first_bind, scratch_bytes};
}

Status GpuJob::check(const BoundCall& call) {
  Status ok;
  for (int run = 0; ok && run < 2; ++run) {
    ok = reset();
    if (ok) ok = device_.submit(call);
  }
  const auto has_copy = [](const Storage& storage) { return storage.right.has_value(); };
  const auto differs = [&](const Storage& s) { return s.right && !equal(s.buffer, *s.right); };
  const bool known = std::ranges::any_of(storage_, has_copy);
  if (!ok || (known && std::ranges::none_of(storage_, differs))) return ok;

  ok = download();
  if (ok) ok = job_.check(results_, Ties::lowest_index);
  for (std::size_t i = 0; ok && many_variants_ && !known && i < storage_.size(); ++i) {
    if (job_.arrays[i].is_result) ok = clone(storage_[i].buffer, storage_[i].right);
  }
  return ok;
}

Result<host::Timing> GpuJob::time(const Validated& validated,
                                  const host::BenchmarkOptions& options) const {
  if (const Status ready = reset(); !ready) return ready.error();
  return host::benchmark(device_, validated.call, options);
}

Status GpuJob::round_trip(const BoundCall& call) {
  Status ok = send_inputs();
  if (ok) ok = device_.submit(call);
  return ok ? download() : ok;
}

Status GpuJob::send_inputs() const {
  Status ok;
  for (std::size_t i = 0; ok && i < storage_.size(); ++i) {
    const Array& array = job_.arrays[i];
    if (!array.contents) continue;
    ok = device_.write(storage_[i].buffer.view(array.offset), array.contents->bytes());
  }
  return ok;
}

/// Brings back what the call overwrote, and clears its outputs.
Status GpuJob::reset() const {
  return device_.submit([&](WGPUCommandEncoder encoder) {
    for (std::size_t i = 0; i < storage_.size(); ++i) {
      const auto& [buffer, original, right] = storage_[i];
      if (original) {
        copy(encoder, *original, buffer);
      } else if (job_.arrays[i].is_result) {
        wgpuCommandEncoderClearBuffer(encoder, buffer, 0, buffer.size());
      }
    }
  });
}

Status GpuJob::download() {
  Status ok;
  for (std::size_t i = 0, result = 0; ok && i < storage_.size(); ++i) {
    const Array& array = job_.arrays[i];
    if (!array.is_result) continue;
    if (result == results_.size()) results_.push_back(zeros(array.type, array.count));
    ok = device_.read(storage_[i].buffer.view(array.offset), results_[result++].bytes());
  }
  return ok;
}

Status GpuJob::clone(const host::DeviceBuffer& buffer,
                     std::optional<host::DeviceBuffer>& to) const {
  const auto twin = device_.buffer(buffer.size());
  if (!twin) return twin.error();
  to = *twin;
  return device_.submit([&](WGPUCommandEncoder encoder) { copy(encoder, buffer, *twin); });
}

/// Counts equal words rather than different ones, so that a reduce that does nothing says no.
bool GpuJob::equal(const host::DeviceBuffer& a, const host::DeviceBuffer& b) const {
  const auto reduce = device_.context().reduce({.transform = {.body = "return u32(x == other(i));"},
                                                .wgsl = {.buffers = {{"other", "u32"}}}});
  const auto matches = device_.buffer(sizeof(std::uint32_t));
  if (!reduce || !matches) return false;
  const std::uint64_t words = a.size() / sizeof(std::uint32_t);
  const auto call =
      reduce->bind({.input = a, .output = *matches, .count = words, .wgsl = {.buffers = {b}}});
  if (!call || !device_.submit(*call)) return false;
  const auto counted = device_.read<std::uint32_t>(*matches, 1);
  return counted && counted->front() == words;
}

} // namespace upsweep::bench
