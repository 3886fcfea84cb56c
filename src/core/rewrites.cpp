#include "core/rewrites.hpp"

#include <map>
#include <span>

#include "core/text.hpp"

namespace upsweep::core {
namespace {

using Tokens = std::span<const std::string_view>;
using Aliases = std::map<std::string_view, Tokens>;

// The text from the start of one token to the start of another.
std::string_view between(std::string_view from, std::string_view to) {
  return {from.data(), to.data()};
}
std::string_view after(std::string_view token) { return token.substr(token.size()); }

// The index of the first `end` from `at` on that is outside brackets, or else the number of tokens.
std::size_t find_outer(Tokens tokens, std::size_t at, std::string_view end) {
  for (int depth = 0; at < tokens.size() && (depth != 0 || tokens[at] != end); ++at)
    depth += static_cast<int>(tokens[at] == "[") - static_cast<int>(tokens[at] == "]");
  return at;
}

// Returns false for a cycle, which the compiler will report.
bool spell(std::string_view token, const Aliases& aliases, std::string& text, unsigned& steps) {
  constexpr unsigned max_steps = 256;
  const auto alias = aliases.find(token);
  if (alias == aliases.end()) {
    text += token;
    return true;
  }
  for (const std::string_view part : alias->second) {
    ++steps;
    if (steps > max_steps || !spell(part, aliases, text, steps)) return false;
  }
  return true;
}

} // namespace

std::string expand_aliases(std::string_view wgsl) {
  const auto tokens = tokenize(wgsl);
  Aliases aliases;
  for (std::size_t at = 0; at + 3 < tokens.size(); ++at) {
    if (tokens[at] != "alias") continue;
    aliases[tokens[at + 1]] =
        Tokens{tokens}.subspan(at + 3, find_outer(tokens, at + 3, ";") - at - 3);
  }
  std::string text;
  std::string_view rest = wgsl;
  for (std::size_t at = 2; at + 1 < tokens.size(); ++at) {
    const bool is_element =
        tokens[at - 1] == "<" && (tokens[at - 2] == "array" || tokens[at - 2].starts_with("vec"));
    if ((tokens[at + 1] != "(" && !is_element) || !aliases.contains(tokens[at])) continue;
    std::string type;
    if (unsigned steps = 0; !spell(tokens[at], aliases, type, steps)) continue;
    text += cat(between(rest, tokens[at]), type);
    rest = after(tokens[at]);
  }
  return cat(text, between(rest, after(wgsl)));
}

std::string widen_component_stores(std::string_view wgsl) {
  const auto tokens = tokenize(wgsl);
  const auto is = [&](std::size_t at, std::string_view token) {
    return at < tokens.size() && tokens[at] == token;
  };
  std::string text;
  std::string_view rest = wgsl;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].starts_with("binding") || !is(at + 1, "[")) continue;
    const std::size_t component = find_outer(tokens, at + 2, "]") + 1;
    if (!is(component, "[")) continue;
    const std::size_t equals = find_outer(tokens, component + 1, "]") + 1;
    const std::size_t end = find_outer(tokens, equals, ";");
    if (!is(equals, "=") || is(equals + 1, "=") || !is(end, ";")) continue;
    const std::string_view vector = between(tokens[at], tokens[component]);
    text += cat(between(rest, tokens[at]), "{ var whole = ", vector, "; whole",
                between(tokens[component], tokens[end]), "; ", vector, " = whole; }");
    rest = after(tokens[end]);
    at = end;
  }
  return cat(text, between(rest, after(wgsl)));
}

} // namespace upsweep::core
