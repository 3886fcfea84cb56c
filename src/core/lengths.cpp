#include "core/lengths.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "upsweep/bins.hpp"
#include "upsweep/segmented.hpp"
#include "upsweep/top_k.hpp"

namespace upsweep::core {

using table::member_at;

std::uint64_t Lengths::of(const table::Argument& argument) const {
  using enum table::Length;
  switch (argument.length) {
  case per_element: return elements + argument.extra;
  case bounded: return bound + argument.extra;
  case per_second: return second;
  case per_both: return elements + second;
  case per_bin: return bins + argument.extra;
  case per_segment: return segments + argument.extra;
  case k_per_row: return top_k;
  case one: return 1;
  case whole: break;
  }
  return argument.extra;
}

Result<Lengths> lengths_of(const table::Table& table, const void* args, std::uint64_t elements,
                           std::uint64_t second, std::optional<std::uint64_t> offsets,
                           bool is_cut) {
  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  Lengths lengths{elements, second, elements};
  if (table.capacity)
    lengths.bound = std::min(member_at<std::uint32_t>(args, *table.capacity), max_count);
  if (std::ranges::count(table.arguments, table::Length::per_both, &table::Argument::length) != 0 &&
      elements + second > max_count) {
    return Error{ErrorCode::limit_exceeded, cat("count: with the other, ", elements + second,
                                                " are more than a call takes, ", max_count)};
  }
  if (table.bins) {
    const Bins& bins = member_at<Bins>(args, *table.bins);
    lengths.bins = bins.edges.empty() ? bins.count : bins.edges.size() - 1;
    if (lengths.bins == 0)
      return Error{invalid, "bins: there are no bins; give a count, or at least two edges"};
    if (lengths.bins > max_bins) {
      return Error{ErrorCode::limit_exceeded,
                   cat("bins: ", lengths.bins, " are more than the most, ", max_bins)};
    }
  }
  if (table.segments) {
    const std::uint32_t row_length = member_at<Segments>(args, *table.segments).row_length;
    if (offsets.has_value() == (row_length != 0))
      return Error{invalid, "segments: give either offsets or a row_length above zero"};
    if (offsets == 0U)
      return Error{invalid, "segments.offsets: is empty; even no segments have the offset 0"};
    lengths.segments = offsets ? *offsets - 1 : (elements + row_length - 1) / row_length;
  }
  if (table.row_length) {
    const std::uint64_t k = table.k ? member_at<std::uint32_t>(args, *table.k) : 1;
    const std::uint64_t row_length = member_at<std::uint32_t>(args, *table.row_length);
    if (k == TopKArgs::left_out) return Error{invalid, "k: is required"};
    if (row_length != 0 && k > row_length)
      return Error{invalid, cat("k: ", k, " is more than the row length, ", row_length)};
    if (table.k && row_length == 0 && k > elements && !is_cut)
      return Error{invalid, cat("k: ", k, " is more than the count, ", elements)};
    lengths.top_k = row_length == 0
                        ? std::min(elements, k)
                        : elements / row_length * k + std::min(elements % row_length, k);
  }
  return lengths;
}

} // namespace upsweep::core
