#include "core/declarations.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace upsweep::core {

std::vector<Declaration> declarations_in(std::string_view wgsl) {
  constexpr std::string_view declaring[] = {"fn", "struct", "alias", "const", "var", "override"};
  const auto tokens = tokenize(wgsl);
  std::vector<Declaration> all;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view first = tokens[at];
    Declaration found{first};
    for (int braces = 0; at + 1 < tokens.size(); ++at) {
      const std::string_view token = tokens[at];
      if (braces == 0 && found.name.empty() && std::ranges::count(declaring, token) != 0) {
        found.keyword = token;
        std::size_t name = at + 1;
        if (tokens[name] == "<") { // An address space.
          while (name + 1 < tokens.size() && tokens[name++] != ">") {
          }
        }
        found.name = tokens[name];
      }
      braces += static_cast<int>(token == "{") - static_cast<int>(token == "}");
      if (braces == 0 && (token == ";" || token == "}")) break;
    }
    found.text = {first.data(), tokens[at].data() + tokens[at].size()};
    all.push_back(found);
  }
  return all;
}

std::string renamed(std::string_view wgsl,
                    const std::function<std::string(std::string_view)>& new_name) {
  const auto tokens = tokenize(wgsl);
  std::string text;
  std::size_t copied = 0;
  bool in_struct = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    in_struct = token == "struct" || (in_struct && token != "}");
    const bool is_member = (at > 0 && (tokens[at - 1] == "." || tokens[at - 1] == "@")) ||
                           (in_struct && at + 1 < tokens.size() && tokens[at + 1] == ":");
    if (is_member) continue;
    const auto start = static_cast<std::size_t>(token.data() - wgsl.data());
    text += cat(wgsl.substr(copied, start - copied), new_name(token));
    copied = start + token.size();
  }
  return cat(text, wgsl.substr(copied));
}

} // namespace upsweep::core
