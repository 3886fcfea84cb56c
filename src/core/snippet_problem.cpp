#include "core/snippet_problem.hpp"

#include <algorithm>
#include <span>

#include "core/text.hpp"

namespace upsweep::core {
namespace {

// naga overflows its stack on a syntax tree that is deep enough.
constexpr unsigned max_depth = 512;

// Whether the `&` at `at` takes the address of an element or a member.
bool points_into(std::span<const std::string_view> tokens, std::size_t at) {
  const auto is_any = [&](std::size_t index, std::string_view marks) {
    return index < tokens.size() && marks.find(tokens[index][0]) != std::string_view::npos;
  };
  if (tokens[at] != "&" || !is_any(at - 1, "(,=*")) return false;
  while (is_any(++at, "(*&")) continue;
  while (is_any(++at, ")")) continue;
  return is_any(at, "[.");
}

} // namespace

std::string snippet_problem(std::string_view wgsl, std::string_view declarations) {
  constexpr std::string_view opening = "({[";
  constexpr std::string_view closing = ")}]";
  const auto problem = [&](std::string_view token, const auto&... parts) {
    return cat("line ", std::count(wgsl.data(), token.data(), '\n') + 1, ": ", parts...);
  };
  const bool passes_pointers = std::ranges::count(tokenize(declarations), "ptr") != 0;
  const auto tokens = tokenize(wgsl);

  struct Bracket {
    std::string_view token;
    unsigned depth;
  };
  std::vector<Bracket> open;
  unsigned depth = 0; // Brackets around the token, and operators and `else`s chained before it.
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    if (const std::size_t kind = closing.find(token); kind != std::string_view::npos) {
      if (open.empty() || open.back().token[0] != opening[kind]) {
        return problem(token, "unmatched '", token, "'");
      }
      depth = open.back().depth;
      open.pop_back();
    } else if (std::string_view{"+-*/%&|^<>!~.({["}.find(token) != std::string_view::npos) {
      if (++depth > max_depth) {
        return problem(token, "more than ", max_depth, " operations are chained or nested");
      }
      if (opening.find(token) != std::string_view::npos) open.push_back({token, depth});
    }
    const bool ends_chain = token == "}" && (at + 1 == tokens.size() || tokens[at + 1] != "else");
    if (token == ";" || token == "," || ends_chain) depth = open.empty() ? 0 : open.back().depth;

    // Core WGSL forbids passing such a pointer, and naga aborts on it.
    if (passes_pointers && points_into(tokens, at)) {
      return problem(token, "where functions take pointers, `&` must take a whole variable");
    }
  }
  return open.empty() ? "" : problem(open.back().token, "unmatched '", open.back().token, "'");
}

} // namespace upsweep::core
