#include "core/sorted_runs.hpp"

#include <algorithm>
#include <numeric>

namespace upsweep::core {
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
  const std::uint64_t magnitude = key & (sign - 1);
  if (magnitude > infinity_bits(type)) return low_bits(width);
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

/// The bits that the sort compares.
std::uint64_t mask_of(const SortedRuns& runs) {
  const BitRange bits = runs.bits.value_or(BitRange{0, 8 * size_of(runs.descriptor.key)});
  return low_bits(bits.end) & ~low_bits(bits.begin);
}

/// An unsigned number that ascends in sorted order.
std::uint64_t rank(const SortedRuns& runs, std::uint64_t position) {
  const Type type = runs.descriptor.key;
  const std::uint64_t mask = mask_of(runs);
  const std::uint64_t form = ordered_form(runs.key(position), type);
  const bool is_nan =
      info(type).kind == TypeKind::floating_point && form == low_bits(8 * size_of(type));
  if (runs.descriptor.nan_last && is_nan && mask == form) return mask;
  return (runs.descriptor.order == Order::descending ? ~form : form) & mask;
}

/// For each run, how many of its keys have a rank below `limit`, or with `ties` up to it.
std::vector<std::uint64_t> shares(const SortedRuns& runs, std::uint64_t limit, bool ties) {
  const auto is_taken = [&](std::uint64_t at) {
    return ties ? rank(runs, at) <= limit : rank(runs, at) < limit;
  };
  std::vector<std::uint64_t> taken;
  for (std::uint64_t begin = 0; begin < runs.count; begin += runs.run_length) {
    const std::uint64_t end = std::min(begin + runs.run_length, runs.count);
    taken.push_back(first_not(begin, end, is_taken) - begin);
  }
  return taken;
}

} // namespace

std::vector<std::uint64_t> SortedRuns::cut(std::uint64_t length) const {
  const auto sum = [](const auto& parts) { return std::reduce(parts.begin(), parts.end()); };
  const auto last_rank = first_not(std::uint64_t{0}, mask_of(*this), [&](std::uint64_t limit) {
    return sum(shares(*this, limit, true)) < length;
  });
  std::vector<std::uint64_t> taken = shares(*this, last_rank, false);
  const std::vector<std::uint64_t> with_ties = shares(*this, last_rank, true);
  std::uint64_t missing = length - sum(taken);
  for (std::size_t run = 0; run < taken.size(); ++run) {
    const std::uint64_t ties = std::min(missing, with_ties[run] - taken[run]);
    taken[run] += ties;
    missing -= ties;
  }
  return taken;
}

} // namespace upsweep::core
