#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "inputs.hpp"

namespace upsweep::bench {

/// What a case computes. jobs.cpp has each one's arrays, call and check.
enum class Work : std::uint8_t {
  // clang-format off
  copy, scan, reduce, argmax, sort_keys, sort_pairs, argsort, histogram, select, run_length,
  multisplit, permutation, top_k, segmented_sort, segmented_sum, segmented_scan, reduce_by_key
  // clang-format on
};

/// Indexed by Work.
inline constexpr std::string_view work_names[] = {
    "copy",    "scan",           "reduce",        "argmax",         "sort_keys",    "sort_pairs",
    "argsort", "histogram",      "select",        "run_length",     "multisplit",   "permutation",
    "top_k",   "segmented_sort", "segmented_sum", "segmented_scan", "reduce_by_key"};

struct Parameters {
  std::uint32_t bits = 0; ///< A sort looks at so many low bits. Zero means the whole key.
  Lengths lengths = Lengths::rows;
  std::uint32_t row_length = 0;
  std::uint32_t k = 0;
  std::uint32_t bins = 0;    ///< Over [-1, 1) for floats, and one for each integer from zero.
  bool hierarchical = false; ///< Forces that algorithm on a scan.
  bool portable = false;     ///< Runs without subgroups, in default limits and with exact ranking.
};

/// A workload at any size.
struct Case {
  std::string_view name;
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
