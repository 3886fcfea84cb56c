#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "inputs.hpp"

namespace upsweep::bench {

// clang-format off
/// What a case may compute. jobs.cpp or jobs_paired.cpp has a function of each name.
#define UPSWEEP_WORKS(X)                                                                           \
  X(copy) X(scan) X(reduce) X(argmax) X(sort_keys) X(sort_pairs) X(argsort) X(histogram) X(select) \
  X(run_length) X(multisplit) X(permutation) X(top_k) X(segmented_sort) X(segmented_sum)           \
  X(segmented_scan) X(reduce_by_key) X(depth_argsort) X(median) X(search) X(merge) X(merge_sort)   \
  X(expand) X(scatter_add) X(scatter_max) X(weighted_histogram) X(scan_by_key) X(transform)      \
  X(sequence) X(maximum) X(running_maximum) X(masked_top_k)
// clang-format on
#define UPSWEEP_WORK(work) work,
#define UPSWEEP_WORK_NAME(work) #work,
enum class Work : std::uint8_t { UPSWEEP_WORKS(UPSWEEP_WORK) };
inline constexpr std::string_view work_names[] = {UPSWEEP_WORKS(UPSWEEP_WORK_NAME)};

struct Parameters {
  std::uint32_t bits = 0; ///< A sort looks at so many low bits. Zero means the whole key.
  Lengths lengths = Lengths::rows;
  std::uint32_t row_length = 0;
  std::uint32_t k = 0;
  std::uint32_t bins = 0;    ///< Over [-1, 1) for floats, and one for each integer from zero.
  bool hierarchical = false; ///< Forces that algorithm on a scan.
  bool portable = false;     ///< Runs without subgroups, in default limits and with exact ranking.
  bool pairs = false;        ///< A merge, merge sort or row sort also gives the keys' indices.
};

/// A workload at any size.
struct Case {
  std::string name;
  Work work = Work::copy;
  Type type = Type::u32;
  Distribution distribution = Distribution::uniform;
  Parameters parameters;

  Column offsets(std::size_t count) const {
    return segment_offsets(count, parameters.lengths, parameters.row_length);
  }
  /// The results of a top-k for each row: no more than the input has.
  std::uint32_t k(std::size_t count) const {
    return static_cast<std::uint32_t>(std::min<std::size_t>(parameters.k, count));
  }
};

std::span<const Case> all_cases();

} // namespace upsweep::bench
