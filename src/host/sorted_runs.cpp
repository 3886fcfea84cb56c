#include "host/sorted_runs.hpp"

#include <algorithm>
#include <cstring>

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

} // namespace

SortedRuns::SortedRuns(Bytes keys, std::size_t run_length, const SortDescriptor& descriptor,
                       std::optional<BitRange> bits)
    : keys_(keys), run_length_(run_length), type_(descriptor.key), order_(descriptor.order),
      mask_(bits ? low_bits(bits->end) & ~low_bits(bits->begin) : low_bits(8 * size_of(type_))),
      nan_last_(descriptor.nan_last && info(type_).kind == TypeKind::floating_point &&
                mask_ == low_bits(8 * size_of(type_))) {}

std::uint64_t SortedRuns::rank(std::size_t position) const {
  std::uint64_t key = 0;
  std::memcpy(&key, &keys_[position * size_of(type_)], size_of(type_));
  const std::uint64_t form = ordered_form(key, type_);
  if (nan_last_ && form == mask_) return mask_;
  return (order_ == Order::descending ? ~form : form) & mask_;
}

std::vector<std::size_t> SortedRuns::bounds(std::uint64_t limit, bool above) const {
  const std::size_t count = keys_.size() / size_of(type_);
  std::vector<std::size_t> positions;
  for (std::size_t begin = 0; begin < count; begin += run_length_) {
    positions.push_back(first_not(begin, std::min(begin + run_length_, count), [&](std::size_t at) {
      return above ? rank(at) <= limit : rank(at) < limit;
    }));
  }
  return positions;
}

std::size_t SortedRuns::count_before(const std::vector<std::size_t>& positions) const {
  std::size_t count = 0;
  for (std::size_t run = 0; run < positions.size(); ++run) {
    count += positions[run] - run * run_length_;
  }
  return count;
}

std::vector<std::size_t> SortedRuns::cut(std::size_t count) const {
  const auto last_rank = first_not(std::uint64_t{0}, mask_, [&](std::uint64_t limit) {
    return count_before(bounds(limit, true)) < count;
  });
  std::vector<std::size_t> ends = bounds(last_rank, false);
  const std::vector<std::size_t> ends_of_ties = bounds(last_rank, true);
  std::size_t missing = count - count_before(ends);
  for (std::size_t run = 0; run < ends.size(); ++run) {
    const std::size_t ties = std::min(missing, ends_of_ties[run] - ends[run]);
    ends[run] += ties;
    missing -= ties;
  }
  return ends;
}

} // namespace upsweep::host
