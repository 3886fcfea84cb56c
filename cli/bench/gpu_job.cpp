#include "gpu_job.hpp"

#include "files.hpp"
#include "input_file.hpp"

namespace upsweep::bench {

Result<Devices> Devices::open(const cli::GlobalOptions& global) {
  const auto device = cli::open_device(global);
  if (!device) return device.error();
  const auto profile = global.profile.empty() ? std::string{} : cli::read_text(global.profile);
  if (!profile) return profile.error();
  return Devices{*device, std::nullopt, {.profile = *profile}};
}

Result<GpuJob> GpuJob::upload(Devices& devices, const Task& task) {
  const bool portable = task.entry.parameters.portable;
  if (portable && !devices.portable) {
    const auto opened = cli::open_device_quietly(
        {.adapter = devices.chosen.facts().device, .no_subgroups = true, .default_limits = true});
    if (!opened) return opened.error();
    devices.portable = *opened;
  }
  auto job = load_job(task);
  if (!job) return job.error();
  GpuJob made{portable ? devices.portable.value_or(devices.chosen) : devices.chosen,
              devices.options, task.entry, *std::move(job)};
  for (const Array& array : made.job.arrays) {
    const auto buffer = made.device.buffer(array.buffer_size);
    if (!buffer) return buffer.error();
    made.buffers.push_back(*buffer);
    if (array.is_result) made.results.push_back(zeros(array.type, array.count));
  }
  if (const Status sent = made.send_inputs(true); !sent) return sent.error();
  return made;
}

Result<Validated> GpuJob::validate(const Variant& variant) {
  using Bind = decltype(Validated::bind);
  const auto routed = device.with_context(context_options(entry, variant, options));
  if (!routed) return routed.error();
  const auto create = [&](const auto& use) -> Result<Bind> {
    const auto primitive = routed->context().create(use.descriptor);
    if (!primitive) return primitive.error();
    return Bind{[primitive = *primitive, args = verify::placed(use, buffers)] {
      return primitive.bind(args);
    }};
  };

  const auto start = std::chrono::steady_clock::now();
  const auto bind = std::visit(create, job.use_with(variant.algorithm));
  const auto call = bind ? (*bind)() : bind.error();
  const Microseconds first_bind = std::chrono::steady_clock::now() - start;
  if (!call) return call.error();
  if (const Status right = check(*call); !right) return right.error();
  return Validated{*call, *bind, first_bind, routed->context().workspace().size()};
}

Status GpuJob::check(const BoundCall& call) {
  const auto dirtied = host::warm_up(device, call, {.warm_up{}, .busy{}});
  if (!dirtied) return dirtied.error();
  // No earlier run's result may pass for this one's.
  Status ok = device.submit([&](WGPUCommandEncoder encoder) {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      if (job.arrays[i].contents) continue;
      wgpuCommandEncoderClearBuffer(encoder, buffers[i], 0, buffers[i].size());
    }
  });
  if (ok) ok = run(call);
  if (ok) ok = send_inputs(false);
  return ok ? job.check(results, Ties::lowest_index) : ok;
}

Status GpuJob::run(const BoundCall& call) {
  Status ok = device.submit(call);
  for (std::size_t i = 0, result = 0; ok && i < buffers.size(); ++i) {
    const Array& array = job.arrays[i];
    if (array.is_result) ok = device.read(buffers[i].view(array.offset), results[result++].bytes());
  }
  return ok;
}

Status GpuJob::send_inputs(bool all) const {
  Status ok;
  for (std::size_t i = 0; ok && i < buffers.size(); ++i) {
    const Array& array = job.arrays[i];
    if (!array.contents || !(all || array.is_result)) continue;
    ok = device.write(buffers[i].view(array.offset), array.contents->bytes());
  }
  return ok;
}

} // namespace upsweep::bench
