// The module, its devices and their memory.

#include <new>
#include <stdexcept>

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "binding.hpp"
#include "core/wgsl_type.hpp"
#include "host/gpu.hpp"
#include "upsweep/host/benchmark.hpp"

namespace upsweep::python {
namespace {

using host::Device;

struct OutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The benchmark() that is running on a thread.
struct Recording {
  host::BenchmarkOptions options;
  std::vector<host::Timing> timings;
};
thread_local Recording* recording = nullptr;

Status time_if_recording(const Device& device, const BoundCall& call) {
  if (recording == nullptr) return {};
  auto timing = host::benchmark(device, call, recording->options);
  if (!timing) return timing.error();
  recording->timings.push_back(std::move(*timing));
  return {};
}

nb::list benchmark(const nb::callable& function, double warm_up_seconds, double busy_seconds,
                   bool with_kernels) {
  using Seconds = std::chrono::duration<double>;
  Recording mine{{.warm_up = Seconds{warm_up_seconds},
                  .busy = Seconds{busy_seconds},
                  .kernels = with_kernels}};
  struct Scope {
    Recording* outer;
    ~Scope() { recording = outer; }
  } const scope{std::exchange(recording, &mine)};
  function();
  nb::list calls;
  for (const host::Timing& timing : mine.timings) {
    nb::list kernels;
    for (const auto& kernel : timing.kernels) {
      kernels.append(std::pair{kernel.label, kernel.median.count()});
    }
    calls.append(nb::make_tuple(std::string{name(timing.clock)}, timing.median.count(), kernels));
  }
  return calls;
}

void open(SharedDevice* self, const std::string& adapter, bool subgroups, bool default_limits,
          const nb::bytes& profile_file, const std::string& profile_path) {
  const std::string profile{profile_file.c_str(), profile_file.size()};
  Result<Device> device = Error{};
  without_gil([&] {
    device =
        Device::open({.adapter = adapter,
                      .subgroups = subgroups,
                      .limits = default_limits ? host::Limits::defaults : host::Limits::largest});
    if (!device) return Status{device.error()};
    if (!profile.empty()) device = device->with_context({.profile = profile});
    return device ? Status{}
                  : Error{device.error().code, profile_path + ": " + device.error().message};
  });
  device->observe(
      [plain = *device](const BoundCall& call) { return time_if_recording(plain, call); });
  new (self) SharedDevice{std::move(*device)};
}

auto describe(const host::AdapterInfo& info) {
  return std::tuple{info.facts.device, info.backend,   info.kind,
                    info.driver,       info.subgroups, info.timestamps};
}

Result<Storage> allocate(const Device& device, std::size_t bytes) {
  auto buffer = device.buffer(bytes);
  if (!buffer) return buffer.error();
  return Storage{std::move(*buffer), bytes};
}

/// The first bytes of a storage. They are copied if they would hold on to much more memory.
Result<Storage> first(const Device& device, const Storage& from, std::size_t bytes) {
  if (bytes >= from.buffer.size() / 3) return Storage{from.buffer, bytes, from.offset};
  auto to = allocate(device, bytes);
  if (!to || bytes == 0) return to;
  const Status copied = device.submit([&](WGPUCommandEncoder encoder) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder, from.buffer, from.offset, to->buffer, 0,
                                         (bytes + 3) / 4 * 4);
  });
  return copied ? to : copied.error();
}

void bind_memory(nb::class_<SharedDevice>& device) {
  device.def("allocate", [](SharedDevice& self, std::size_t bytes) {
    return self.get<Storage>([&](const Device& d) { return allocate(d, bytes); });
  });
  device.def("first", [](SharedDevice& self, const Storage& from, std::size_t bytes) {
    return self.get<Storage>([&](const Device& d) { return first(d, from, bytes); });
  });
  device.def("write", [](SharedDevice& self, const Storage& to, const host::Input& from) {
    self.run([&](const Device& d) { return d.write(to.buffer, from.host()); });
  });
  device.def("read", [](SharedDevice& self, const host::Input& from, const host::Output& to) {
    self.run([&](const Device& d) { return host::read_unchecked(d, from.view(), to.host()); });
  });
  device.def("chunk_length", [](const SharedDevice& self, std::uint64_t element_size) {
    return host::chunk_length(self.device(), element_size);
  });
  device.def("wait", [](SharedDevice& self) { self.run(&Device::wait); });
  device.def("trim", [](SharedDevice& self) {
    self.run([](const Device& d) {
      d.trim();
      return Status{};
    });
  });
}

} // namespace

void raise(const Error& error) {
  switch (error.code) {
  case ErrorCode::unsupported: throw nb::type_error(error.message.c_str());
  case ErrorCode::out_of_memory: throw OutOfMemory{error.message};
  case ErrorCode::device: throw std::runtime_error{error.message};
  default: throw nb::value_error(error.message.c_str());
  }
}

} // namespace upsweep::python

NB_MODULE(_core, module) {
  using namespace upsweep::python;
  // The default device is meant to live until the process ends.
  nb::set_leak_warnings(false);
  module.attr("version") = UPSWEEP_VERSION;
  module.attr("max_count") = upsweep::max_count;
  module.attr("max_bins") = upsweep::max_bins;
  const nb::exception<OutOfMemory> registered{module, "OutOfMemory", PyExc_MemoryError};

  prepare_threads();

  module.def("benchmark", benchmark);
  module.def("wgsl_size", [](std::string_view type) {
    return unwrap(upsweep::core::wgsl_layout(type)).stride();
  });
  module.def("adapters", [] {
    std::vector<decltype(describe(upsweep::host::AdapterInfo{}))> all;
    without_gil([&] {
      for (const auto& info : upsweep::host::adapters()) all.push_back(describe(info));
      return upsweep::Status{};
    });
    return all;
  });
  nb::class_<Storage>{module, "Storage"}.def(
      "part", [](const Storage& self, std::size_t offset, std::size_t bytes) {
        return Storage{self.buffer, bytes, self.offset + offset};
      });
  bind_planner(module);

  nb::class_<SharedDevice> device{module, "Device"};
  device.def("__init__", upsweep::python::open);
  device.def("adapter", [](const SharedDevice& self) { return describe(self.device().info()); });
  device.def("call", upsweep::python::call);
  device.def("workgroup", [](SharedDevice& self, const nb::dict& fields) {
    const upsweep::WorkgroupDescriptor descriptor = read_workgroup(fields);
    return self.get<std::string>(
        [&](const Device& d) { return d.context().workgroup(descriptor); });
  });
  bind_memory(device);
}
