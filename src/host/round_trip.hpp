#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "upsweep/host/device.hpp"

namespace upsweep::host {

/// The steps of a host-array call, on GPU buffers that the device keeps from call to call. After
/// an error the later steps do nothing, so a call needs one check, at its end:
///
///     RoundTrip trip{device};
///     trip.run(device.context().copy(), {trip.input(input), trip.output(output), count});
///     return trip.finish();
///
/// Only one may be in use on a device at a time.
class RoundTrip {
public:
  explicit RoundTrip(const Device& device) : device_(device) {}

  /// A buffer that no earlier step got, with stale contents.
  View buffer(std::uint64_t bytes);
  /// A resident array's own view, or else a buffer that it is uploaded to.
  View input(const Input& array);
  /// A resident array's own view, or else a buffer that finish() downloads to it. That is
  /// `in_place`, if input() uploaded it.
  View output(const Output& array, const View& in_place = {});
  /// No view for an empty array.
  View optional_output(const Output& array) { return array.empty() ? View{} : output(array); }

  template <class Args> void run(const Result<Primitive<Args>>& primitive, const Args& args) {
    if (!status_) return;
    const auto call = primitive ? primitive->bind(args) : primitive.error();
    status_ = call ? device_.submit(*call) : call.error();
  }

  /// Waits for a u32 that a call wrote. Zero after an error.
  std::uint32_t read_count(const View& count);
  /// Downloads the outputs that were named since the last time: of each, the first `kept` of its
  /// `count` elements.
  Status finish(std::uint64_t kept = 1, std::uint64_t count = 1);

  /// A loop calls rewind(mark()) to get the same buffers on each turn.
  std::size_t mark() const { return buffers_taken_; }
  void rewind(std::size_t mark) { buffers_taken_ = mark; }

  const Status& status() const { return status_; }

private:
  bool owns(const View& view) const;

  const Device& device_;
  std::size_t buffers_taken_ = 0;
  std::vector<std::pair<View, WritableBytes>> downloads_;
  Status status_;
};

/// How many elements of this size go to the device at once: at least one.
std::uint64_t chunk_length(const Device& device, std::uint64_t element_size);
/// The same for a call that streams, which gains nothing from large chunks.
std::uint64_t stream_length(const Device& device, std::uint64_t element_size);

} // namespace upsweep::host
