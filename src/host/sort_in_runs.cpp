// A sort past the device's room. It sorts runs, cuts them where each chunk of the result ends,
// gathers a chunk's pieces in run order, and sorts it again. So the device does the merging, and
// ties keep their order.

#include <algorithm>
#include <cstring>
#include <limits>
#include <memory>
#include <new>

#include "core/sorted_runs.hpp"
#include "core/text.hpp"
#include "host/gpu.hpp"

namespace upsweep::host {

Status sort_in_runs(const Device& device, SortDescriptor descriptor, SortArrays arrays,
                    std::size_t length) {
  const std::size_t key_size = size_of(descriptor.key);
  const std::size_t key_bytes = arrays.keys.size();
  const std::size_t count = key_bytes / key_size;
  // Across runs, indices travel as values.
  if (const WritableBytes indices = arrays.output_indices.host(); !indices.empty()) {
    if (count > std::numeric_limits<std::uint32_t>::max()) {
      return Error{ErrorCode::limit_exceeded,
                   core::cat("indices are u32, too narrow for ", count, " keys")};
    }
    arrays.values = arrays.output_values = indices;
    descriptor.value = Type::u32;
    descriptor.output = SortOutput::keys;
  }
  const std::size_t value_size = descriptor.value.bytes;
  const std::size_t run_bytes = key_bytes + arrays.values.size();
  const std::size_t bytes = run_bytes + (arrays.output_keys.empty() ? key_bytes : 0);
  const std::unique_ptr<std::byte[]> memory{new (std::nothrow) std::byte[bytes]};
  if (!memory) {
    return Error{ErrorCode::out_of_memory,
                 core::cat("the host has no memory left for ", bytes, " bytes of sorted runs")};
  }
  const WritableBytes scratch{memory.get(), bytes};
  const WritableBytes run_keys = scratch.first(key_bytes);
  const WritableBytes run_values = scratch.subspan(key_bytes, arrays.values.size());
  const WritableBytes keys =
      arrays.output_keys.empty() ? scratch.subspan(run_bytes) : arrays.output_keys.host();
  const WritableBytes values = arrays.output_values.host();
  for (std::uint32_t i = 0; i < arrays.output_indices.size() / sizeof i; ++i) {
    std::memcpy(&values[i * sizeof i], &i, sizeof i);
  }

  // A chunk that the device has no room for is split again by sort().
  const auto sort_chunk = [&](const SortArrays& all, std::size_t at) {
    const auto part = [&](auto array, std::size_t size) {
      return array.subspan(at * size, std::min(length, count - at) * size);
    };
    return sort(device, descriptor,
                {part(all.keys, key_size),
                 part(all.values, value_size),
                 part(all.output_keys, key_size),
                 part(all.output_values, value_size),
                 {},
                 arrays.bits});
  };
  Status ok;
  for (std::size_t at = 0; ok && at < count; at += length) {
    ok = sort_chunk({arrays.keys, arrays.values, run_keys, run_values}, at);
  }

  const auto key_at = [&](std::uint64_t position) {
    std::uint64_t key = 0;
    std::memcpy(&key, &run_keys[position * key_size], key_size);
    return key;
  };
  const core::SortedRuns runs{descriptor, arrays.bits, count, length, key_at};
  std::vector<std::uint64_t> before((count + length - 1) / length);
  for (std::size_t at = 0; ok && at < count; at += length) {
    const std::vector<std::uint64_t> after = runs.cut(std::min(at + length, count));
    for (std::size_t run = 0, to = at; run < after.size(); ++run) {
      const std::size_t from = run * length + before[run];
      const std::size_t taken = after[run] - before[run];
      std::copy_n(run_keys.data() + from * key_size, taken * key_size, keys.data() + to * key_size);
      std::copy_n(run_values.data() + from * value_size, taken * value_size,
                  values.data() + to * value_size);
      to += taken;
    }
    before = after;
    ok = sort_chunk({keys, values, keys, values}, at);
  }
  return ok;
}

} // namespace upsweep::host
