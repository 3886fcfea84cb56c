#pragma once

// What the parts of upsweep._core share. upsweep/_core.pyi describes the module.

#include <any>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "upsweep/host/device.hpp"

namespace upsweep::python {

namespace nb = nanobind;

/// Throws the Python exception that suits the error's code.
[[noreturn]] void raise(const Error& error);

template <class T> T unwrap(Result<T> result) {
  if (!result) raise(result.error());
  return std::move(*result);
}

/// Makes the interpreter's exit wait for the drivers. Call it once.
void prepare_threads();

/// Runs `work` while other Python threads run, and raises its error, or a signal handler's.
void without_gil(const std::function<Status()>& work);

/// A device that any Python thread may use.
class SharedDevice {
public:
  explicit SharedDevice(host::Device device);
  SharedDevice(const SharedDevice&) = delete;
  SharedDevice& operator=(const SharedDevice&) = delete;
  ~SharedDevice();

  /// Waits for this thread's turn, and then is as without_gil().
  void run(const std::function<Status(const host::Device&)>& work);
  template <class T> T get(const std::function<Result<T>(const host::Device&)>& work) {
    T value{};
    run([&](const host::Device& device) {
      Result<T> result = work(device);
      if (result) value = std::move(*result);
      return result ? Status{} : result.error();
    });
    return value;
  }
  /// For its limits and its adapter, which never change.
  const host::Device& device() const { return device_; }

  /// The primitive of a descriptor, which is kept under `key` for later calls. Only within run().
  template <class Descriptor, class Made = Primitive<typename Descriptor::Args>>
  Result<Made> primitive(const std::string& key, const Descriptor& descriptor) {
    if (const auto known = primitives_.find(key); known != primitives_.end())
      return std::any_cast<Made>(known->second);
    Result<Made> made = device_.context().create(descriptor);
    if (primitives_.size() == most_primitives) primitives_.clear();
    if (made) primitives_.emplace(key, *made);
    return made;
  }

private:
  static constexpr std::size_t most_primitives = 512;

  std::unordered_map<std::string, std::any> primitives_;
  std::recursive_timed_mutex mutex_; ///< A signal handler may call during a wait.
  host::Device device_;
};

/// Bytes of a buffer.
struct Storage {
  host::DeviceBuffer buffer;
  std::size_t size = 0;
  std::size_t offset = 0;

  ~Storage();
};

/// Sets members of a descriptor or of an Args from a dict.
void read_members(nb::handle given, const std::vector<table::Member>& members);

inline WorkgroupDescriptor read_workgroup(const nb::dict& fields) {
  WorkgroupDescriptor descriptor;
  read_members(fields, describe(descriptor).members);
  return descriptor;
}

/// Returns `use(descriptor, args)` for the primitive of that name, with both read from the dicts.
template <class Use>
auto with_primitive(std::string_view primitive, const nb::dict& fields, const nb::dict& options,
                    const Use& use) {
  const auto read = [&]<class Descriptor>(Descriptor descriptor) {
    static const table::Table table = table::table_of(descriptor);
    typename Descriptor::Args args;
    read_members(fields, table::members(table.descriptor, &descriptor));
    read_members(options, table::members(table.args, &args));
    return use(descriptor, args);
  };
#define UPSWEEP_READ(Name, name)                                                                   \
  if (primitive == #name) return read(Name##Descriptor{});
  UPSWEEP_PRIMITIVES(UPSWEEP_READ)
#undef UPSWEEP_READ
  raise({.message = "there is no primitive named " + std::string{primitive}});
}

/// Adds `Planner`, which plans calls for an executor in Python.
void bind_planner(nb::module_& module);

/// Runs the primitive of that name. The dicts hold its fields and its arrays, as its table names
/// them. Returns what Device::run() does.
std::size_t call(SharedDevice& device, std::string_view primitive, const nb::dict& descriptor,
                 const nb::dict& args, const nb::dict& inputs, const nb::dict& outputs);

} // namespace upsweep::python

/// An Input or Output is a Storage or a flat uint8 array.
template <class Byte> struct nanobind::detail::type_caster<upsweep::host::Memory<Byte>> {
  NB_TYPE_CASTER(upsweep::host::Memory<Byte>, const_name("Memory"))

  bool from_python(handle source, std::uint8_t flags, cleanup_list* cleanup) noexcept {
    if (upsweep::python::Storage* storage = nullptr; try_cast(source, storage) && storage) {
      value = Value{storage->buffer}.subspan(storage->offset, storage->size);
      return true;
    }
    // A converted copy would swallow an output.
    flags &= ~static_cast<std::uint8_t>(cast_flags::convert);
    if (!array.from_python(source, flags, cleanup)) return false;
    value = std::span{array.value.data(), array.value.size()};
    return true;
  }

  using Unsigned = std::conditional_t<std::is_const_v<Byte>, const std::uint8_t, std::uint8_t>;
  make_caster<ndarray<Unsigned, ndim<1>, c_contig, device::cpu>> array;
};
