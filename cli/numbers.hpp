#pragma once

#include <charconv>
#include <string_view>

namespace upsweep::cli {

/// Parses all of `text` as a decimal number that T can hold.
template <class T> bool parse_number(std::string_view text, T& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

/// Parses "LOW:HIGH".
template <class T> bool parse_range(std::string_view text, T& low, T& high) {
  const std::size_t colon = text.find(':');
  return colon != std::string_view::npos && parse_number(text.substr(0, colon), low) &&
         parse_number(text.substr(colon + 1), high);
}

} // namespace upsweep::cli
