#include "upsweep/host/sort.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <memory>
#include <new>
#include <utility>

#include "core/text.hpp"
#include "host/round_trip.hpp"
#include "host/sorted_runs.hpp"

namespace upsweep::host {
namespace {

using core::cat;

constexpr std::size_t index_size = sizeof(std::uint32_t);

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

bool lacks_room(const Error& error) {
  return error.code == ErrorCode::out_of_memory || error.code == ErrorCode::limit_exceeded;
}

/// The most keys that one sort is offered. Narrow keys are widened to a word on the device.
std::size_t longest_run(const Device& device, const SortDescriptor& descriptor) {
  return chunk_length(device, std::max({4U, size_of(descriptor.key), descriptor.value.bytes}));
}

/// Sorts runs, then cuts them where each chunk of the result ends, gathers a chunk's pieces in run
/// order, and sorts it again. So the device does the merging, and ties keep their order.
/// A run that the device has no room for is split in the same way.
Status sort_in_runs(const Device& device, const SortDescriptor& descriptor,
                    const SortArrays& arrays) {
  const std::size_t key_size = size_of(descriptor.key);
  const std::size_t value_size = descriptor.value.bytes;
  const std::size_t count = arrays.keys.size() / key_size;

  const std::size_t length = std::min(longest_run(device, descriptor), (count + 1) / 2);
  HostScratch scratch;
  const WritableBytes run_keys = scratch.take(arrays.keys.size());
  const WritableBytes run_values = scratch.take(arrays.values.size());
  if (!scratch.status) return scratch.status;

  const auto sort_chunk = [&](const SortArrays& all, std::size_t at) {
    const auto part = [&](auto bytes, std::size_t size) {
      return bytes.subspan(at * size, std::min(length, count - at) * size);
    };
    return sort(device, descriptor,
                {.keys = part(all.keys, key_size),
                 .values = part(all.values, value_size),
                 .output_keys = part(all.output_keys, key_size),
                 .output_values = part(all.output_values, value_size),
                 .bits = arrays.bits});
  };

  Status ok;
  std::vector<std::size_t> begins;
  for (std::size_t at = 0; ok && at < count; at += length) {
    ok = sort_chunk({arrays.keys, arrays.values, run_keys, run_values}, at);
    begins.push_back(at);
  }
  if (!ok) return ok;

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

Status sort_any_length(const Device& device, const SortDescriptor& descriptor,
                       std::optional<BitRange> bits, RoundTrip& trip) {
  // Runs are joined in host memory.
  const bool can_split = !trip.has_resident_array();
  if (!can_split || trip.count() <= longest_run(device, descriptor)) {
    const auto done = trip.run();
    if (done) return {};
    const bool retries = can_split && trip.count() > short_run && !trip.has_downloaded();
    if (!retries || !lacks_room(done.error())) return done.error();
    device.trim();
  }
  const SortArrays arrays{trip.input("keys"),
                          trip.input("values"),
                          trip.host_output("output_keys"),
                          trip.host_output("output_values"),
                          trip.host_output("output_indices"),
                          bits};
  return descriptor.output != SortOutput::keys ? argsort_in_runs(device, descriptor, arrays)
                                               : sort_in_runs(device, descriptor, arrays);
}

} // namespace upsweep::host
