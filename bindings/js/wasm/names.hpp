#pragma once

#include <string>
#include <string_view>

namespace upsweep::js {

/// How JavaScript spells a name of the core.
inline std::string camel_case(std::string_view snake_case) {
  std::string out;
  bool capital = false;
  for (const char c : snake_case) {
    if (c != '_') out += capital ? static_cast<char>(c - 'a' + 'A') : c;
    capital = c == '_';
  }
  return out;
}

} // namespace upsweep::js
