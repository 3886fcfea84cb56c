#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace upsweep::core {

inline void append(std::string& out, std::string_view text) { out += text; }
inline void append(std::string& out, std::integral auto number) { out += std::to_string(number); }

/// Joins strings and integers.
template <class... Parts> std::string cat(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

std::string_view trim(std::string_view text);

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// WGSL's words, numbers and single punctuation marks, as views into `text`, without comments.
std::vector<std::string_view> tokenize(std::string_view text);

bool is_identifier(std::string_view text);

/// Parses all of `text` as a decimal number.
bool parse_number(std::string_view text, unsigned& number);

} // namespace upsweep::core
