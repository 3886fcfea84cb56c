#pragma once

#include <charconv>
#include <string_view>

#include "upsweep/bins.hpp"

namespace upsweep::cli {

/// Parses all of `text` as a decimal number that T can hold.
template <class T> bool parse_number(std::string_view text, T& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

/// Reads an integer exactly.
inline bool parse_number(std::string_view text, Bound& bound) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto parses_as = [&](auto number) {
    const bool parsed = parse_number(text, number);
    bound = number;
    return parsed;
  };
  return parses_as(std::int64_t{}) || parses_as(std::uint64_t{}) || parses_as(double{});
}

/// Parses "LOW:HIGH".
template <class T> bool parse_range(std::string_view text, T& low, T& high) {
  const std::size_t colon = text.find(':');
  return colon != std::string_view::npos && parse_number(text.substr(0, colon), low) &&
         parse_number(text.substr(colon + 1), high);
}

} // namespace upsweep::cli
