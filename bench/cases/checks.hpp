#pragma once

// Checks of benchmark results. They take linear time, and an error says where one is first wrong.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "column.hpp"
#include "upsweep/result.hpp"

namespace upsweep::bench {

/// Which of several equal keys a top-k must return. CUB and PyTorch promise no particular one.
enum class Ties : std::uint8_t { lowest_index, any };

/// The low `bits` of key i's order-preserving unsigned form, or all of it if `bits` is zero.
std::uint64_t ordered_key(const Column& keys, std::size_t i, std::uint32_t bits = 0);

/// Parameters::bins says where the bins are.
std::vector<std::uint32_t> count_bins(const Column& input, std::size_t bins);

Status check_copy(const Column& input, const Column& output);

/// Each of the f32 `sums` is 2 x + y.
Status check_doubled_sums(const Column& xs, const Column& ys, const Column& sums);

/// An inclusive sum: exact for integers, and within rounding of an f64 sum for floats.
Status check_scan(const Column& input, const Column& output);

/// `total` is one element: the sum, in the same sense.
Status check_sum(const Column& input, const Column& total);

/// Each element is the greatest up to there, in the sort's order.
Status check_running_maximum(const Column& input, const Column& output);

/// The inclusive float sums within each segment, or with `totals` only each segment's last.
Status check_segment_sums(const Column& input, const Column& offsets, const Column& sums,
                          bool totals);

/// The keys rise, and an order-independent hash says that they are the input's.
Status check_sorted(const Column& input, const Column& keys, std::uint32_t bits = 0);

/// check_sorted() for each segment, or with an `order`, check_pairs().
Status check_segments(const Column& input, const Column& offsets, const Column& keys,
                      const Column* order = nullptr);

/// `order` is the stable sorting permutation: the keys that it picks rise, ties by rising index.
Status check_order(const Column& input, const Column& order, std::uint32_t bits = 0);

/// check_order(), and `keys` are the ones that `order` picks.
Status check_pairs(const Column& input, const Column& keys, const Column& order,
                   std::uint32_t bits = 0);

/// The first `count[0]` of `output` are the odd integers or the positive floats, in order.
Status check_selected(const Column& input, const Column& output, const Column& count);

/// The first `count[0]` of `keys` and of `lengths`, if given, describe the runs of the integers.
Status check_runs(const Column& input, const Column& keys, const Column* lengths,
                  const Column& count);

/// Counts are exact for integers. A few floats that are next to an edge may be on its other side.
Status check_histogram(const Column& input, const Column& counts);

/// `keys` are grouped by their low bits, and `offsets` says where each of the 2^bits groups starts.
Status check_buckets(const Column& input, const Column& keys, const Column& offsets,
                     std::uint32_t bits);

/// Every index below the count occurs once.
Status check_permutation(const Column& order);

/// `key` is one element: the one at place n of the sorted input.
Status check_nth(const Column& input, std::size_t n, const Column& key);

/// For each segment, `keys` and `order` hold its k largest keys and their places in it, best first.
Status check_top(const Column& input, const Column& offsets, std::size_t k, const Column& keys,
                 const Column& order, Ties ties);

/// Each query's place is its lower bound in the row of `keys` that has its index.
Status check_places(const Column& keys, std::size_t row_length, const Column& queries,
                    const Column& places);

/// Each total is the sum, or else the greatest, of the values that have its index. An f32 sum may
/// be as far off as a serial one.
Status check_scattered(const Column& values, const Column& indices, bool sums,
                       const Column& totals);

} // namespace upsweep::bench
