#include "core/shader.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "core/text.hpp"

namespace upsweep::core {
namespace {

// Nested loops multiply, so unrolling needs a bound.
constexpr std::size_t max_source_bytes = std::size_t{4} << 20U;
constexpr unsigned max_loop_depth = 8;

using Lines = std::span<const std::string_view>;

class Composer {
public:
  Composer(const Shader& shader, const ComposerOptions& options)
      : shader_(shader), options_(options) {}

  Result<Kernel> run() {
    std::string& source = kernel_.source;
    source = options_.directives;
    for (const auto& [name, value, is_flag] : shader_.constants()) {
      const std::string literal = is_flag ? cat(value != 0 ? "true" : "false") : cat(value, "u");
      source += cat("const ", name, " = ", literal, ";\n");
    }
    for (const auto& [kind, content, name, hint] : shader_.pieces()) {
      if (kind == Shader::Piece::Kind::file) {
        include(content);
        continue;
      }
      if (kind == Shader::Piece::Kind::snippet) {
        const auto line = static_cast<std::uint32_t>(std::ranges::count(source, '\n')) + 1;
        kernel_.snippets.push_back({name, content, line, hint});
      }
      source += cat(content, "\n");
    }
    if (!error_.empty()) return Error{ErrorCode::shader, error_};
    return std::move(kernel_);
  }

private:
  void fail(std::string_view problem, std::string_view line) {
    if (error_.empty()) error_ = cat("composer: ", problem, ": ", line);
  }

  std::optional<std::string_view> open(std::string_view path) const {
    if (options_.files != nullptr) {
      if (const auto file = options_.files->find(path); file != options_.files->end()) {
        return file->second;
      }
    }
    return shader_file(path);
  }

  void include(std::string_view path) {
    if (!included_.emplace(path).second) return;
    const auto text = open(path);
    if (!text) return fail("no such file", path);
    emit(select_lines(*text), 0);
  }

  // `||` of `&&` of flags, each with an optional `!`.
  bool holds(std::string_view condition) {
    for (const std::string_view join : {"||", "&&"}) {
      const std::size_t at = condition.find(join);
      if (at == std::string_view::npos) continue;
      // Both sides are looked at, so that each of their flags is checked.
      const bool left = holds(condition.substr(0, at));
      const bool right = holds(condition.substr(at + 2));
      return join == "||" ? left || right : left && right;
    }
    const bool negated = trim(condition).starts_with('!');
    const std::string_view flag = trim(condition).substr(negated ? 1 : 0);
    if (!is_identifier(flag)) fail("bad condition", condition);
    if (!shader_.find(flag)) fail("unknown flag", flag);
    return (shader_.find(flag).value_or(0) != 0) != negated;
  }

  // Applies the conditionals.
  std::vector<std::string_view> select_lines(std::string_view text) {
    struct Branch {
      bool active;
      bool taken;
    };
    std::vector<Branch> branches;
    std::vector<std::string_view> lines;
    for (const std::string_view raw : split(text, '\n')) {
      const std::string_view line = trim(raw);
      if (line.starts_with("#if ")) {
        const bool is_reached = std::ranges::all_of(branches, &Branch::active);
        const bool active = is_reached && holds(line.substr(4));
        branches.push_back({active, active || !is_reached});
      } else if (line.starts_with("#elif ") || line == "#else" || line == "#endif") {
        if (branches.empty()) {
          fail("no #if for", line);
        } else if (line == "#endif") {
          branches.pop_back();
        } else {
          Branch& branch = branches.back();
          branch.active = !branch.taken && (line == "#else" || holds(line.substr(6)));
          branch.taken = branch.taken || branch.active;
        }
      } else if (!line.empty() && std::ranges::all_of(branches, &Branch::active)) {
        lines.push_back(line);
      }
    }
    if (!branches.empty()) fail("no #endif for", "#if");
    return lines;
  }

  void emit(Lines lines, unsigned depth) {
    for (std::size_t at = 0; at < lines.size() && error_.empty(); ++at) {
      const std::string_view line = lines[at];
      if (kernel_.source.size() > max_source_bytes) {
        fail("the kernel is too long at", line);
      } else if (depth == 0 && line.starts_with("#include \"")) {
        include(split(line, '"')[1]);
      } else if (depth == 0 && line.starts_with("#choose \"")) {
        const std::string_view folder = split(line, '"')[1];
        if (shader_.choice(folder).empty()) fail("no module is chosen for", folder);
        include(cat(folder, "/", shader_.choice(folder), ".wgsl"));
      } else if (line.starts_with('#')) {
        fail("unknown or misplaced directive", line);
      } else if (unrolls(line)) {
        at += unroll(lines.subspan(at), depth);
      } else {
        kernel_.source += cat(line, "\n");
      }
    }
  }

  bool unrolls(std::string_view line) const {
    constexpr std::string_view unless = "// unroll unless ";
    if (const std::size_t at = line.find(unless); at != std::string_view::npos)
      return options_.unroll && shader_.find(line.substr(at + unless.size())).value_or(0) == 0;
    return options_.unroll && line.ends_with("// unroll");
  }

  // The index of the line that closes the loop on lines[0], or zero.
  std::size_t loop_end(Lines lines, std::string_view counter) {
    int open_braces = 1;
    for (std::size_t at = 1; at < lines.size(); ++at) {
      const auto tokens = tokenize(lines[at]);
      for (const std::string_view token : tokens) {
        open_braces += static_cast<int>(token == "{") - static_cast<int>(token == "}");
        if (token == "break" || token == "continue") fail("cannot unroll a jump", lines[at]);
      }
      if (!tokens.empty() && tokens[0] == counter) fail("cannot unroll a change", lines[at]);
      if (open_braces <= 0) return tokens.size() == 1 ? at : 0;
    }
    return 0;
  }

  // Emits the loop that starts on lines[0] and returns the index of its last line.
  std::size_t unroll(Lines lines, unsigned depth) {
    const auto header = tokenize(lines[0]);
    const std::string_view counter = header.size() > 9 ? header[3] : "";
    const std::string_view bound = header.size() > 9 ? header[9] : "";
    const std::string form =
        cat("for (var ", counter, " = 0u; ", counter, " < ", bound, "; ", counter, "++) {");
    unsigned trips = shader_.find(bound).value_or(0);
    const bool known =
        shader_.find(bound) ||
        (bound.ends_with('u') && parse_number(bound.substr(0, bound.size() - 1), trips));
    const std::size_t end = loop_end(lines, counter);
    if (header != tokenize(form) || !known || end == 0 || depth == max_loop_depth) {
      fail("cannot unroll", lines[0]);
    }
    // `let`, not `const`: the body must mean what it meant in the loop, where `i - 1u` may wrap.
    for (unsigned trip = 0; trip < trips && error_.empty(); ++trip) {
      kernel_.source += cat("{ let ", counter, " = ", trip, "u;\n");
      emit(lines.subspan(1, end - 1), depth + 1);
      kernel_.source += "}\n";
      if (kernel_.source.size() > max_source_bytes) fail("the kernel is too long at", lines[0]);
    }
    return end;
  }

  const Shader& shader_;
  const ComposerOptions& options_;
  std::set<std::string> included_;
  Kernel kernel_;
  std::string error_;
};

} // namespace

Shader& Shader::set(Constant constant) {
  const auto earlier = std::ranges::find(constants_, constant.name, &Constant::name);
  (earlier == constants_.end() ? constants_.emplace_back() : *earlier) = std::move(constant);
  return *this;
}

Shader& Shader::merge(const Shader& other) {
  for (const Constant& constant : other.constants_) set(constant);
  for (const auto& [folder, module] : other.choices_) choose(folder, module);
  pieces_.insert(pieces_.end(), other.pieces_.begin(), other.pieces_.end());
  return *this;
}

std::string_view Shader::choice(std::string_view folder) const {
  const auto found = choices_.find(folder);
  return found == choices_.end() ? std::string_view{} : found->second;
}

std::optional<std::uint32_t> Shader::find(std::string_view name) const {
  const auto constant = std::ranges::find(constants_, name, &Constant::name);
  if (constant == constants_.end()) return std::nullopt;
  return constant->value;
}

std::string Shader::key() const {
  std::string key;
  for (const Constant& constant : constants_) key += cat(constant.name, "=", constant.value, ";");
  for (const auto& [folder, module] : choices_) key += cat(folder, "/", module, ";");
  for (const Piece& piece : pieces_)
    key += cat(piece.content.size(), ":", piece.content, piece.hint);
  return key;
}

Result<Kernel> compose(const Shader& shader, const ComposerOptions& options) {
  return Composer{shader, options}.run();
}

} // namespace upsweep::core
