#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "upsweep/host/device.hpp"

namespace upsweep::host {

/// The steps of a host-array call, on GPU buffers that the device keeps from call to call. After
/// an error the later steps do nothing, so a call needs one check, at its end:
///
///     RoundTrip trip{device};
///     const CopyArgs args{trip.upload(input), trip.buffer(output.size()), count};
///     trip.run(device.context().copy(), args);
///     trip.download(args.output, output);
///     return trip.status();
///
/// Only one may be in use on a device at a time.
class RoundTrip {
public:
  explicit RoundTrip(const Device& device) : device_(device) {}

  /// A buffer that no earlier step got, with stale contents.
  View buffer(std::uint64_t bytes);
  /// Fills a buffer from its start.
  void upload(const View& to, Bytes data);
  View upload(Bytes data);

  template <class Args> void run(const Result<Primitive<Args>>& primitive, const Args& args) {
    if (!status_) return;
    const auto call = primitive ? primitive->bind(args) : primitive.error();
    status_ = call ? device_.submit(*call) : call.error();
  }

  /// Does nothing if `out` is empty.
  void download(const View& from, WritableBytes out);

  const Status& status() const { return status_; }

private:
  const Device& device_;
  std::size_t buffers_taken_ = 0;
  Status status_;
};

/// How many elements of this size go to the device at once: at least one.
std::uint64_t chunk_length(const Device& device, std::uint64_t element_size);

/// An array argument of a host-array call.
struct HostArray {
  std::string_view name;
  Bytes bytes;
  std::uint64_t count = 0; ///< The elements that it must hold.
  std::uint64_t element_size = 0;
  bool output = false;
  std::string_view in_place_of; ///< The input that an output may be exactly.
};

/// Refuses an array of the wrong size, and an output that overlaps another array.
Status check_arrays(std::initializer_list<HostArray> arrays);

} // namespace upsweep::host
