// A sort past the device's room. It sorts runs, cuts them where each chunk of the result ends,
// gathers a chunk's pieces in run order, and sorts it again. So the device does the merging, and
// ties keep their order.

#include <algorithm>
#include <cstring>
#include <limits>
#include <memory>
#include <new>
#include <numeric>

#include "core/text.hpp"
#include "host/gpu.hpp"

namespace upsweep::host {
namespace {

constexpr std::uint64_t low_bits(std::uint32_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// The order-preserving unsigned form of a key, as the sort's kernels compute it.
std::uint64_t ordered_form(std::uint64_t key, Type type) {
  const std::uint32_t width = 8 * size_of(type);
  const std::uint64_t sign = std::uint64_t{1} << (width - 1);
  if (info(type).kind == TypeKind::unsigned_integer) return key;
  if (info(type).kind == TypeKind::signed_integer) return key ^ sign;
  const std::uint32_t mantissa_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
  const std::uint64_t infinity = (sign - 1) & ~low_bits(mantissa_bits);
  const std::uint64_t magnitude = key & (sign - 1);
  if (magnitude > infinity) return low_bits(width);
  if (magnitude == 0) return sign;
  return (key & sign) != 0 ? key ^ low_bits(width) : key | sign;
}

/// The first number in [low, high) for which `below` is false, or `high`.
template <class T, class Predicate> T first_not(T low, T high, const Predicate& below) {
  while (low < high) {
    const T middle = low + (high - low) / 2;
    if (below(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Keys in sorted runs of equal length, the last perhaps shorter.
struct SortedRuns {
  Bytes keys;
  std::size_t run_length = 0;
  SortDescriptor descriptor;
  std::uint64_t mask = 0; ///< The bits that were compared.

  /// An unsigned number that ascends in sorted order.
  std::uint64_t rank(std::size_t position) const {
    const Type type = descriptor.key;
    std::uint64_t key = 0;
    std::memcpy(&key, &keys[position * size_of(type)], size_of(type));
    const std::uint64_t form = ordered_form(key, type);
    const bool is_nan =
        info(type).kind == TypeKind::floating_point && form == low_bits(8 * size_of(type));
    if (descriptor.nan_last && is_nan && mask == form) return mask;
    return (descriptor.order == Order::descending ? ~form : form) & mask;
  }

  /// For each run, how many of its keys have a rank below `limit`, or with `ties` up to it.
  std::vector<std::size_t> shares(std::uint64_t limit, bool ties) const {
    const std::size_t count = keys.size() / size_of(descriptor.key);
    const auto is_taken = [&](std::size_t at) {
      return ties ? rank(at) <= limit : rank(at) < limit;
    };
    std::vector<std::size_t> taken;
    for (std::size_t begin = 0; begin < count; begin += run_length) {
      taken.push_back(first_not(begin, std::min(begin + run_length, count), is_taken) - begin);
    }
    return taken;
  }

  /// Each run's share of the first `count` keys of the stable merge: of equal keys, those of
  /// earlier runs come first.
  std::vector<std::size_t> cut(std::size_t count) const {
    const auto sum = [](const auto& parts) { return std::reduce(parts.begin(), parts.end()); };
    const auto last_rank = first_not(std::uint64_t{0}, mask, [&](std::uint64_t limit) {
      return sum(shares(limit, true)) < count;
    });
    std::vector<std::size_t> taken = shares(last_rank, false);
    const std::vector<std::size_t> with_ties = shares(last_rank, true);
    std::size_t missing = count - sum(taken);
    for (std::size_t run = 0; run < taken.size(); ++run) {
      const std::size_t ties = std::min(missing, with_ties[run] - taken[run]);
      taken[run] += ties;
      missing -= ties;
    }
    return taken;
  }
};

} // namespace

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

  const BitRange bits = arrays.bits.value_or(BitRange{0, 8 * size_of(descriptor.key)});
  const SortedRuns runs{run_keys, length, descriptor, low_bits(bits.end) & ~low_bits(bits.begin)};
  std::vector<std::size_t> before((count + length - 1) / length);
  for (std::size_t at = 0; ok && at < count; at += length) {
    const std::vector<std::size_t> after = runs.cut(std::min(at + length, count));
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
