#pragma once

// Checks of benchmark results, in linear time on all cores. An error says where the result is
// first wrong. Results have their input's length, unless a check says otherwise.

#include <bit>
#include <cmath>
#include <cstdint>

#include "column.hpp"
#include "upsweep/result.hpp"

namespace upsweep::bench {

/// For a sort that looks at the whole key, and not only at some low bits.
inline constexpr std::uint32_t all_bits = 64;

template <class T> std::uint64_t bits_of(T x) {
  return std::bit_cast<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>(x);
}

/// The low bits of the key's order-preserving unsigned form.
template <class T> std::uint64_t rank_of(T key, std::uint32_t low_bits) {
  std::uint64_t rank = bits_of(key);
  if constexpr (std::is_floating_point_v<T>) {
    constexpr std::uint32_t sign = 1U << 31U;
    const auto bits = std::bit_cast<std::uint32_t>(key == 0 ? 0.0F : key);
    rank = std::isnan(key) ? ~0U : bits ^ (bits >= sign ? ~0U : sign);
  }
  return low_bits < all_bits ? rank & ((std::uint64_t{1} << low_bits) - 1) : rank;
}

Status check_copy(const Column& input, const Column& output);

/// An inclusive sum: exact for integers, and within rounding of an f64 sum for floats.
Status check_scan(const Column& input, const Column& output);

/// `total` is one element: the sum of u32 elements.
Status check_sum(const Column& input, const Column& total);

/// The keys rise, and an order-independent hash says that they are the input's.
Status check_sorted(const Column& input, const Column& keys, std::uint32_t low_bits = all_bits);

/// `order` is the stable sorting permutation: the keys that it picks rise, ties by rising index.
Status check_order(const Column& input, const Column& order, std::uint32_t low_bits = all_bits);

/// check_order(), and `keys` are the ones that `order` picks.
Status check_pairs(const Column& input, const Column& keys, const Column& order,
                   std::uint32_t low_bits = all_bits);

/// check_sorted() for each segment.
Status check_segments(const Column& input, const Column& offsets, const Column& keys);

/// The first `count[0]` of `output` are the u32 elements that have their low bit set, in order.
Status check_odd_selected(const Column& input, const Column& output, const Column& count);

/// The first `count[0]` of `values` and `lengths` are the runs of the u32 elements.
Status check_runs(const Column& input, const Column& values, const Column& lengths,
                  const Column& count);

/// `bins` count the f32 elements over equal parts of [-1, 1), but for rounding at the edges.
Status check_histogram(const Column& input, const Column& bins);

/// `keys` are grouped by their low byte, and `offsets` says where each of the 256 groups starts.
Status check_buckets(const Column& input, const Column& keys, const Column& offsets);

/// Every index below the count occurs once.
Status check_permutation(const Column& order);

/// `keys` and `order` are the largest u32 elements and their indices, as a stable sort ranks them.
Status check_top(const Column& input, const Column& keys, const Column& order);

} // namespace upsweep::bench
