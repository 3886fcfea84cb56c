// The module, its devices and their memory.

#include <new>
#include <stdexcept>

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "binding.hpp"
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
          const std::string& profile) {
  const nb::gil_scoped_release released;
  Device device = unwrap(Device::open({
      .adapter = adapter,
      .subgroups = subgroups,
      .limits = default_limits ? host::Limits::defaults : host::Limits::largest,
      .context = {.profile = profile},
  }));
  device.observe(
      [plain = device](const BoundCall& call) { return time_if_recording(plain, call); });
  new (self) SharedDevice{std::move(device)};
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

/// Copies the low bytes of each element, into elements of another size that start as zeros.
Status resize(const Device& device, const Storage& from, std::uint32_t from_size, const Storage& to,
              std::uint32_t to_size) {
  const auto copy = device.context().copy({std::min(from_size, to_size)});
  if (!copy) return copy.error();
  const auto call = copy->bind({from.buffer.view().strided(from_size),
                                to.buffer.view().strided(to_size), from.size / from_size});
  return call ? device.submit(*call) : call.error();
}

void bind_memory(nb::class_<SharedDevice>& device) {
  device.def("allocate", [](SharedDevice& self, std::size_t bytes) {
    return self.run([&](const Device& d) { return allocate(d, bytes); });
  });
  device.def("write", [](SharedDevice& self, const Storage& to, const host::Input& from) {
    self.run([&](const Device& d) { return d.write(to.buffer, from.host()); });
  });
  device.def("read", [](SharedDevice& self, const Storage& from, const host::Output& to) {
    self.run([&](const Device& d) { return d.read(from.buffer, to.host()); });
  });
  device.def("resize", [](SharedDevice& self, const Storage& from, std::uint32_t from_size,
                          const Storage& to, std::uint32_t to_size) {
    self.run([&](const Device& d) { return resize(d, from, from_size, to, to_size); });
  });
  device.def("max_bytes", [](SharedDevice& self) {
    return self.run([](const Device& d) -> Result<std::uint64_t> {
      return std::min(d.limits().maxStorageBufferBindingSize, d.limits().maxBufferSize);
    });
  });
  device.def("wait", [](SharedDevice& self) { self.run(std::mem_fn(&Device::wait)); });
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

  module.def("benchmark", benchmark);
  module.def("adapters", [] {
    nb::list all;
    for (const auto& info : upsweep::host::adapters()) all.append(describe(info));
    return all;
  });
  nb::class_<Storage>(module, "Storage").def("first", [](const Storage& self, std::size_t bytes) {
    return Storage{self.buffer, std::min(bytes, self.size)};
  });

  nb::class_<SharedDevice> device{module, "Device"};
  device.def("__init__", upsweep::python::open);
  device.def("adapter", [](const SharedDevice& self) { return describe(self.info()); });
  bind_memory(device);
  bind_primitives(device);
}
