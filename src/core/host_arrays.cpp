#include "core/host_arrays.hpp"

#include <algorithm>
#include <array>

#include "core/lengths.hpp"
#include "core/text.hpp"
#include "upsweep/segmented.hpp"

namespace upsweep::core {
namespace {

using table::Argument;
using table::Contents;
using table::Length;
using table::Role;

template <class... Parts> Error invalid(const Argument& argument, const Parts&... why) {
  return {ErrorCode::invalid_argument, cat(argument.name, why...)};
}

// Calls `check(first, words)` on each piece of the array in turn, until one is refused.
template <class Check> Status for_pieces(const HostArray& array, const Check& check) {
  std::array<std::uint32_t, 8192> piece;
  for (std::uint64_t first = 0; first < array.bytes / 4; first += piece.size()) {
    const auto size = std::min<std::uint64_t>(piece.size(), array.bytes / 4 - first);
    const std::span words{piece.data(), static_cast<std::size_t>(size)};
    array.read(first, words);
    if (Status valid = check(first, words); !valid) return valid;
  }
  return {};
}

Status check_indices(const Argument& indices, const HostArray& array, const Argument& indexed,
                     std::uint64_t length) {
  return for_pieces(array, [&](std::uint64_t first, std::span<const std::uint32_t> words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words[i] < length) continue;
      return Status{invalid(indices, "[", first + i, "] is ", words[i], ", but ", indexed.name,
                            " has ", length, " elements")};
    }
    return Status{};
  });
}

Status check_offsets(const Argument& offsets, const HostArray& array,
                     std::optional<std::uint64_t> count) {
  std::uint32_t last = 0;
  Status rising = for_pieces(array, [&](std::uint64_t first, std::span<const std::uint32_t> words) {
    if (first == 0 && words[0] != 0)
      return Status{invalid(offsets, "[0] is ", words[0], "; it must be 0")};
    for (std::size_t i = 0; i < words.size(); last = words[i++]) {
      if (words[i] >= last) continue;
      return Status{invalid(offsets, "[", first + i, "] is ", words[i], ", after ", last,
                            "; offsets must not fall")};
    }
    return Status{};
  });
  if (!rising || last == count.value_or(last)) return rising;
  return invalid(offsets, " end at ", last, ", but there are ", *count, " elements");
}

} // namespace

Result<std::vector<std::uint64_t>>
check_host_arrays(const table::Table& table, void* args,
                  std::span<const std::optional<HostArray>> arrays) {
  const std::vector<Argument>& arguments = table.arguments;
  std::vector<std::uint64_t> lengths(arguments.size());
  std::optional<std::uint64_t> elements;
  std::optional<std::uint64_t> second;
  std::optional<std::uint64_t> longest_bounded;
  std::optional<std::uint64_t> offsets;
  std::size_t indexed = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    const std::optional<HostArray>& array = arrays[i];
    if (argument.length == Length::whole) indexed = i;
    if (!array) continue;
    if (argument.presence == table::Presence::unused)
      return invalid(argument, " is given, but the descriptor does not ask for it");
    // Uniforms may be padded.
    if (argument.role == Role::uniform && array->bytes >= argument.element.bytes) {
      lengths[i] = 1;
      continue;
    }
    if (array->bytes % argument.element.bytes != 0) {
      return invalid(argument, " has ", array->bytes, " bytes, which is not a whole number of ",
                     argument.element.bytes, "-byte elements");
    }
    lengths[i] = array->bytes / argument.element.bytes;
    if (argument.length == Length::per_element && !elements)
      elements = lengths[i] - std::min<std::uint64_t>(lengths[i], argument.extra);
    if (argument.length == Length::per_second && !second) second = lengths[i];
    if (argument.length == Length::bounded)
      longest_bounded = std::max(longest_bounded.value_or(0), lengths[i]);
    if (argument.contents == Contents::offsets) offsets = lengths[i];
  }

  Count& count = table::member_at<Count>(args, table.count);
  if (elements) {
    count = *elements;
  } else if (!count.is_given()) {
    return Error{ErrorCode::invalid_argument, "count: is required, since no array gives it"};
  } else if (count.capacity > max_count) {
    return Error{ErrorCode::limit_exceeded,
                 cat("count: ", count.capacity, " is more than a call takes, ", max_count)};
  }
  if (table.second_count) {
    Count& other = table::member_at<Count>(args, *table.second_count);
    if (second) other = *second;
    second = other.is_given() ? other.capacity : 0;
  }
  if (table.capacity) {
    auto& capacity = table::member_at<std::uint32_t>(args, *table.capacity);
    if (capacity == max_count && longest_bounded)
      capacity = static_cast<std::uint32_t>(std::min<std::uint64_t>(*longest_bounded, max_count));
  }
  const auto needed = lengths_of(table, args, count.capacity, second.value_or(0), offsets);
  if (!needed) return needed.error();
  if (offsets && table.segments)
    table::member_at<Segments>(args, *table.segments).count = needed->segments;

  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    const std::optional<HostArray>& array = arrays[i];
    if (!array) lengths[i] = needed->of(argument);
    if (!array || argument.length == Length::whole || argument.length == Length::bounded) continue;
    if (lengths[i] != needed->of(argument)) {
      return invalid(argument, " has ", lengths[i], " elements of ", argument.element.bytes,
                     " bytes, but needs ", needed->of(argument));
    }
    if (!array->read || argument.contents == Contents::any) continue;
    // The length of a view in the Args is not known here.
    if (argument.contents == Contents::indices && !arrays[indexed] &&
        *arguments[indexed].view(args))
      continue;
    const Status valid =
        argument.contents == Contents::offsets
            ? check_offsets(argument, *array,
                            table.segments ? std::optional{count.capacity} : std::nullopt)
            : check_indices(argument, *array, arguments[indexed], lengths[indexed]);
    if (!valid) return valid.error();
  }
  return lengths;
}

} // namespace upsweep::core
