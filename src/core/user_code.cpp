#include "core/user_code.hpp"

#include <algorithm>

#include "core/declarations.hpp"
#include "core/snippet_problem.hpp"

namespace upsweep::core {
namespace {

constexpr std::string_view suffix = "_of_user";

// A compiler follows a chain of declarations by recursion.
constexpr std::size_t max_names = 1024;

// The names that `wgsl` declares at module scope.
std::vector<std::string> declared_names(std::string_view wgsl) {
  std::vector<std::string> names;
  for (const Declaration& declaration : declarations_in(wgsl)) {
    if (!declaration.name.empty()) names.emplace_back(declaration.name);
  }
  return names;
}

std::string without_suffixes(std::string text) {
  for (std::size_t at = 0; (at = text.find(suffix, at)) != std::string::npos;) {
    text.erase(at, suffix.size());
  }
  return text;
}

// naga writes "wgsl:LINE:COLUMN" and Tint ":LINE:COLUMN".
std::vector<unsigned> lines_named(std::string_view message) {
  std::vector<unsigned> lines;
  const auto pieces = split(message, ':');
  for (std::size_t at = 1; at + 1 < pieces.size(); ++at) {
    unsigned line = 0;
    unsigned column = 0;
    if (parse_number(pieces[at], line) && parse_number(pieces[at + 1].substr(0, 1), column)) {
      lines.push_back(line);
    }
  }
  return lines;
}

} // namespace

Error explain_compile_error(const Kernel& kernel, std::string_view message) {
  const std::string said = without_suffixes(std::string{trim(message)});
  for (const unsigned line : lines_named(message)) {
    for (const SnippetLines& snippet : kernel.snippets) {
      const auto lines = split(snippet.text, '\n');
      // A function's signature is the line before its body, and its brace the line after.
      if (line + 1 < snippet.first_line || line > snippet.first_line + lines.size()) continue;
      const std::size_t index =
          std::min<std::size_t>(line - std::min(line, snippet.first_line), lines.size() - 1);
      return {ErrorCode::shader,
              cat(snippet.name, ", line ", index + 1, ": ",
                  without_suffixes(std::string{trim(lines[index])}), "\n", snippet.hint, said)};
    }
  }
  if (kernel.snippets.empty())
    return {ErrorCode::shader, cat("the kernel ", kernel.name, " did not compile\n", said)};
  std::string names;
  for (const SnippetLines& snippet : kernel.snippets)
    names += cat(names.empty() ? "" : " or ", snippet.name);
  return {ErrorCode::shader, cat(names, ": did not compile\n", kernel.snippets.back().hint, said)};
}

UserCode::UserCode(const SnippetScope& scope)
    : declarations_(scope.declarations), names_(declared_names(scope.declarations)) {
  if (names_.size() + scope.buffers.size() > max_names) {
    refuse("wgsl", cat("declares more than ", max_names, " names"));
    return;
  }
  for (const SnippetBuffer& buffer : scope.buffers) {
    if (!is_identifier(buffer.name) || std::ranges::count(names_, buffer.name) != 0) {
      refuse("wgsl.buffers", cat("'", buffer.name, "' is not a name, or is declared twice"));
    }
    names_.push_back(buffer.name);
  }
  refuse("wgsl.declarations", snippet_problem(scope.declarations, declarations_));
  add_helpers_for(scope.declarations);
  if (!trim(scope.declarations).empty()) {
    shader_.text("\n").snippet("wgsl.declarations", rename(scope.declarations)).text("\n");
  }
  if (!scope.uniforms.empty()) declare("wgsl.uniforms", scope.uniforms, "Uniforms");
  for (std::size_t index = 0; index < scope.buffers.size(); ++index) {
    const SnippetBuffer& buffer = scope.buffers[index];
    const std::string port = cat("user", index);
    const std::string type = cat("User", index);
    add_type(cat("wgsl.buffers '", buffer.name, "'"), buffer.type, type, port);
    shader_.text(cat("fn ", rename(buffer.name), "(i: u32) -> ", type, " { return ", port,
                     "_unpack(", port, "_read(min(i, params.", port, "_last))); }"));
  }
}

void UserCode::refuse(std::string_view argument, std::string_view message) {
  if (!status_ || message.empty()) return;
  status_ =
      Error{ErrorCode::shader, cat(argument, message.starts_with("line ") ? ", " : ": ", message)};
}

std::string UserCode::rename(std::string_view wgsl) const {
  return renamed(wgsl, [this](std::string_view token) {
    return cat(token, std::ranges::count(names_, token) == 0 ? "" : suffix);
  });
}

// Other kernels are spared compiling them.
void UserCode::add_helpers_for(std::string_view wgsl) {
  if (wgsl.find("64_") != std::string_view::npos || wgsl.find("_from_") != std::string_view::npos)
    shader_.include("value/conversions.wgsl");
}

std::optional<WgslLayout> UserCode::declare(std::string_view argument, std::string_view type,
                                            std::string_view name) {
  auto layout = wgsl_layout(type, declarations_);
  if (!layout) {
    refuse(argument, layout.error().message);
    return std::nullopt;
  }
  const std::string text = rename(type);
  if (const std::size_t brace = text.find('{'); tokenize(text)[0] == "struct") {
    shader_.text(cat("struct ", name)).snippet(cat(argument), text.substr(brace)).text("");
  } else {
    shader_.text(cat("alias ", name, " = ", text, "\n;"));
  }
  return std::move(*layout);
}

std::uint32_t UserCode::add_type(std::string_view argument, std::string_view type,
                                 std::string_view name, std::string_view prefix,
                                 std::uint32_t max_bytes) {
  if (const auto number = number_named(type, declarations_))
    return add_number(*number, name, prefix);
  const auto layout = declare(argument, type, name);
  if (!layout) return 4;
  if (layout->stride() > max_bytes) {
    refuse(argument, cat("takes ", layout->stride(), " bytes; the most is ", max_bytes));
  }
  shader_.text(wgsl_codec(*layout, name, prefix));
  return layout->stride();
}

std::uint32_t UserCode::add_number(Type type, std::string_view name, std::string_view prefix) {
  const bool wide = size_of(type) == 8;
  const std::string_view number = upsweep::name(type);
  if (wide) {
    hint_ = cat("Each ", number,
                " is a vec2u of its bits here, since WGSL has no 64-bit numbers: .x is the low "
                "word and .y the high word. Use functions such as ",
                number, "_less(a, b) and ", number, "_add(a, b).\n");
  }
  const std::string_view seen = wide ? "vec2u" : upsweep::name(widened(type));
  shader_.text(cat("alias ", name, " = ", seen, ";"));
  if (size_of(type) >= 4) {
    shader_.text(wgsl_codec(*wgsl_layout(seen), name, prefix));
    return size_of(type);
  }
  const std::string narrowing =
      info(type).kind == TypeKind::floating_point ? cat("narrow_to_", number) : "";
  shader_.include("value/narrow.wgsl")
      .text(cat("fn ", prefix, "_unpack(w: array<u32, 1>) -> ", seen, " { return bitcast<", seen,
                ">(widen_", number, "(w[0])); }\nfn ", prefix, "_pack(v: ", seen,
                ") -> array<u32, 1> { return array(", narrowing, "(bitcast<u32>(v))); }"));
  return size_of(type);
}

void UserCode::add_function(std::string_view argument, std::string_view name,
                            const std::vector<Parameter>& parameters, std::string_view result,
                            std::string_view body) {
  if (trim(body).empty()) refuse(argument, "is empty; it needs a function body with a `return`");
  refuse(argument, snippet_problem(body, declarations_));
  add_helpers_for(body);
  std::string signature = cat("fn ", name, "(");
  for (const Parameter& parameter : parameters) {
    signature += cat(rename(parameter.name), ": ", parameter.type, ", ");
  }
  shader_.text(cat(signature, ") -> ", result, " {"))
      .snippet(cat(argument), rename(body), hint_)
      .text("}");
}

void UserCode::Inputs::attach(Launch& launch) const {
  launch.uniform("u", uniforms, "Uniforms");
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    launch.read(cat("user", index), buffers[index], 1);
    launch.param(cat("user", index, "_last"), buffers[index].length - 1);
  }
}

} // namespace upsweep::core
