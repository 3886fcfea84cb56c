#pragma once

// What the two halves of upsweep._core share. upsweep/_core.pyi describes the module.

#include <mutex>
#include <utility>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "upsweep/host/device.hpp"

namespace upsweep::python {

namespace nb = nanobind;

/// Throws the Python exception that suits the error's code.
[[noreturn]] void raise(const Error& error);

inline void unwrap(const Status& status) {
  if (!status) raise(status.error());
}
template <class T> T unwrap(Result<T> result) {
  if (!result) raise(result.error());
  return std::move(*result);
}

/// A device that any Python thread may use.
class SharedDevice {
public:
  explicit SharedDevice(host::Device device) : device_(std::move(device)) {}

  /// Gives what `work(device)` returns, or raises its error. Other Python threads run meanwhile.
  template <class Work> auto run(const Work& work) {
    const nb::gil_scoped_release released;
    const std::scoped_lock lock{mutex_};
    return unwrap(work(device_));
  }
  const host::AdapterInfo& info() const { return device_.info(); }

private:
  std::mutex mutex_;
  host::Device device_;
};

/// The first `size` bytes of a buffer.
struct Storage {
  host::DeviceBuffer buffer;
  std::size_t size = 0;
};

void bind_primitives(nb::class_<SharedDevice>& device);

} // namespace upsweep::python

/// An Input or Output is a Storage, a flat uint8 array or None.
template <class Byte> struct nanobind::detail::type_caster<upsweep::host::Memory<Byte>> {
  NB_TYPE_CASTER(upsweep::host::Memory<Byte>, const_name("Memory"))

  bool from_python(handle source, std::uint8_t flags, cleanup_list* cleanup) noexcept {
    if (source.is_none()) return true;
    if (upsweep::python::Storage* storage = nullptr; try_cast(source, storage)) {
      value = Value{storage->buffer}.subspan(0, storage->size);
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
