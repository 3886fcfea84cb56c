#include "upsweep/host/sort.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <memory>
#include <new>
#include <utility>

#include "host/arguments.hpp"
#include "host/sorted_runs.hpp"

namespace upsweep::host {
namespace {

using core::cat;

/// If the device lacks room for this many keys, splitting them further will not help.
constexpr std::size_t short_run = 1U << 16U;

/// Memory for temporary arrays. Running out of it is an error rather than an exception.
class HostScratch {
public:
  WritableBytes take(std::size_t size) {
    blocks_.emplace_back(new (std::nothrow) std::byte[size]);
    if (blocks_.back()) return {blocks_.back().get(), size};
    status = Error{ErrorCode::out_of_memory,
                   cat("the host has no memory left for ", size, " bytes of sorted runs")};
    return {};
  }

  Status status;

private:
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
};

/// One sort on the device.
class DeviceSort {
public:
  DeviceSort(const Device& device, const SortDescriptor& descriptor)
      : device_(device), descriptor_(descriptor), sort_(device.context().sort(descriptor)) {}

  Status status() const { return sort_ ? Status{} : sort_.error(); }

  /// Whether the device has room to sort this many keys, with their scratch.
  Status try_length(std::size_t count, std::optional<BitRange> bits) const {
    RoundTrip trip{device_};
    const SortArgs args = allocate(trip, count, bits);
    if (!trip.status()) return trip.status();
    const auto call = sort_ ? sort_->bind(args) : sort_.error();
    return call ? Status{} : call.error();
  }

  /// Uploads and sorts. No host array is written until the trip finishes.
  RoundTrip start(const SortArrays& arrays) const {
    RoundTrip trip{device_};
    SortArgs args = keyed_args(trip, descriptor_, arrays, size_of(descriptor_.key));
    args.bits = arrays.bits;
    trip.run(sort_, args);
    return trip;
  }

  Status run(const SortArrays& arrays) const { return start(arrays).finish(); }

private:
  SortArgs allocate(RoundTrip& trip, std::uint64_t count, std::optional<BitRange> bits) const {
    SortArgs args{
        .keys = trip.buffer(count * size_of(descriptor_.key)), .count = count, .bits = bits};
    if (descriptor_.value.bytes != 0) args.values = trip.buffer(count * descriptor_.value.bytes);
    if (descriptor_.output != SortOutput::keys) {
      args.output_indices = trip.buffer(count * sizeof(std::uint32_t));
    }
    return args;
  }

  const Device& device_;
  SortDescriptor descriptor_;
  Result<Sort> sort_;
};

bool lacks_room(const Status& status) {
  return !status && (status.error().code == ErrorCode::out_of_memory ||
                     status.error().code == ErrorCode::limit_exceeded);
}

/// The most keys that one sort is offered. Narrow keys are widened to a word on the device.
std::size_t longest_run(const Device& device, const SortDescriptor& descriptor) {
  return chunk_length(device, std::max({4U, size_of(descriptor.key), descriptor.value.bytes}));
}

/// Sorts runs, then cuts them where each chunk of the result ends, gathers a chunk's pieces in run
/// order, and sorts it again. So the device does the merging, and ties keep their order.
Status sort_in_runs(const Device& device, const SortDescriptor& descriptor,
                    const SortArrays& arrays) {
  const DeviceSort sort{device, descriptor};
  const std::size_t key_size = size_of(descriptor.key);
  const std::size_t value_size = descriptor.value.bytes;
  const std::size_t count = arrays.keys.size() / key_size;

  std::size_t length = std::min(longest_run(device, descriptor), (count + 1) / 2);
  Status ok = sort.try_length(length, arrays.bits);
  while (lacks_room(ok) && length > short_run) {
    device.trim();
    length /= 2;
    ok = sort.try_length(length, arrays.bits);
  }
  if (!ok) return ok;

  HostScratch scratch;
  const WritableBytes run_keys = scratch.take(arrays.keys.size());
  const WritableBytes run_values = scratch.take(arrays.values.size());
  if (!scratch.status) return scratch.status;

  const auto sort_chunk = [&](const SortArrays& all, std::size_t at) {
    const auto part = [&](auto bytes, std::size_t size) {
      return bytes.subspan(at * size, std::min(length, count - at) * size);
    };
    return sort.run({.keys = part(all.keys, key_size),
                     .values = part(all.values, value_size),
                     .output_keys = part(all.output_keys, key_size),
                     .output_values = part(all.output_values, value_size),
                     .bits = arrays.bits});
  };

  std::vector<std::size_t> begins;
  for (std::size_t at = 0; ok && at < count; at += length) {
    ok = sort_chunk({arrays.keys, arrays.values, run_keys, run_values}, at);
    begins.push_back(at);
  }

  const SortedRuns runs{run_keys, length, descriptor, arrays.bits};
  const WritableBytes keys = arrays.output_keys.host();
  const WritableBytes values = arrays.output_values.host();
  for (std::size_t at = 0; ok && at < count; at += length) {
    const std::vector<std::size_t> ends = runs.cut(std::min(at + length, count));
    for (std::size_t run = 0, to = at; run < ends.size(); ++run) {
      const std::size_t from = std::exchange(begins[run], ends[run]);
      const std::size_t taken = ends[run] - from;
      const auto gather = [&](Bytes source, WritableBytes target, std::size_t size) {
        std::copy_n(source.data() + from * size, taken * size, target.data() + to * size);
      };
      gather(run_keys, keys, key_size);
      gather(run_values, values, value_size);
      to += taken;
    }
    ok = sort_chunk({keys, values, keys, values}, at);
  }
  return ok;
}

/// Across runs, indices travel as values.
Status argsort_in_runs(const Device& device, SortDescriptor descriptor, SortArrays arrays) {
  const WritableBytes indices = std::exchange(arrays.output_indices, {}).host();
  const std::size_t count = indices.size() / index_size;
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    return Error{ErrorCode::limit_exceeded,
                 cat("indices are u32, too narrow for ", count, " keys")};
  }
  HostScratch scratch;
  if (descriptor.output == SortOutput::indices)
    arrays.output_keys = scratch.take(arrays.keys.size());
  if (!scratch.status) return scratch.status;
  for (std::uint32_t i = 0; i < count; ++i) std::memcpy(&indices[i * index_size], &i, index_size);
  arrays.values = arrays.output_values = indices;
  descriptor.value = Type::u32;
  descriptor.output = SortOutput::keys;
  return sort_in_runs(device, descriptor, arrays);
}

} // namespace

Status sort(const Device& device, const SortDescriptor& descriptor, const SortArrays& arrays) {
  const DeviceSort sort{device, descriptor};
  if (Status valid = sort.status(); !valid) return valid;
  const std::uint64_t count = arrays.keys.size() / size_of(descriptor.key);
  const auto all = keyed_arrays(descriptor, arrays, size_of(descriptor.key));
  if (Status valid = check_arrays(all); !valid) return valid;

  // Runs are joined in host memory.
  if (std::ranges::any_of(all, &Input::resident, &HostArray::bytes)) return sort.run(arrays);
  if (count <= longest_run(device, descriptor)) {
    RoundTrip trip = sort.start(arrays);
    if (count <= short_run || !lacks_room(trip.status())) return trip.finish();
    device.trim();
  }
  return descriptor.output != SortOutput::keys ? argsort_in_runs(device, descriptor, arrays)
                                               : sort_in_runs(device, descriptor, arrays);
}

} // namespace upsweep::host
