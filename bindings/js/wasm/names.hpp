#pragma once

// How JavaScript spells the core's names and enums. Each list is in its enum's order.

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>

#include "upsweep/bins.hpp"
#include "upsweep/indirect.hpp"
#include "upsweep/monoid.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::js {

inline std::string camel_case(std::string_view snake_case) {
  std::string out;
  bool capital = false;
  for (const char c : snake_case) {
    if (c != '_') out += capital ? static_cast<char>(c - 'a' + 'A') : c;
    capital = c == '_';
  }
  return out;
}

using Names = std::span<const std::string_view>;

#define UPSWEEP_NAMES(Enum, ...)                                                                   \
  inline Names names_of(Enum) {                                                                    \
    static constexpr std::string_view names[] = {__VA_ARGS__};                                     \
    return names;                                                                                  \
  }

UPSWEEP_NAMES(Op, "add", "mul", "min", "max", "and", "or", "xor", "argmin", "argmax")
UPSWEEP_NAMES(Order, "ascending", "descending")
UPSWEEP_NAMES(SortOutput, "keys", "keys-and-indices", "indices")
UPSWEEP_NAMES(Binning, "even", "edges", "bit-field", "function")
UPSWEEP_NAMES(IndirectCommand, "dispatch", "draw-vertices", "draw-instances",
              "draw-indexed-instances")
#undef UPSWEEP_NAMES

inline Names names_of(Algorithm) { return algorithm_names; }
inline Names names_of(Workload) { return workload_names; }

inline Names names_of(Type) {
  static constexpr auto names = [] {
    std::array<std::string_view, std::size(all_types)> list;
    std::ranges::transform(all_types, list.begin(), &TypeInfo::name);
    return list;
  }();
  return names;
}

} // namespace upsweep::js
