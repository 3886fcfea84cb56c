#include "core/wgsl_type.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace upsweep::core {
namespace {

constexpr std::uint32_t max_bytes = 65536;
constexpr unsigned max_steps = 4096; // Ends cycles of aliases, and structs that nest explosively.
constexpr unsigned max_depth = 32;
constexpr std::string_view scalar_types[] = {"u32", "i32", "f32"};

using Tokens = std::span<const std::string_view>;

class Parser {
public:
  explicit Parser(Tokens declarations) : declarations_(declarations) {}

  Result<WgslLayout> parse(Tokens tokens) {
    WgslLayout layout = accept(tokens, "struct") ? members(tokens) : type(tokens);
    if (!tokens.empty()) fail(cat("unexpected '", tokens[0], "'"));
    if (!error_.empty()) return Error{ErrorCode::invalid_argument, error_};
    return layout;
  }

private:
  WgslLayout fail(std::string message) {
    if (error_.empty()) error_ = std::move(message);
    return {};
  }

  static std::string_view next(Tokens& tokens) {
    if (tokens.empty()) return {};
    const std::string_view token = tokens[0];
    tokens = tokens.subspan(1);
    return token;
  }

  static bool accept(Tokens& tokens, std::string_view token) {
    const bool found = !tokens.empty() && tokens[0] == token;
    if (found) next(tokens);
    return found;
  }

  void expect(Tokens& tokens, std::string_view token) {
    if (!accept(tokens, token)) fail(cat("expected '", token, "', not '", next(tokens), "'"));
  }

  // What follows `keyword name` in the declarations, outside functions.
  Tokens declared(std::string_view keyword, std::string_view name) const {
    int braces = 0;
    for (std::size_t at = 0; at + 2 < declarations_.size(); ++at) {
      const std::string_view token = declarations_[at];
      braces += static_cast<int>(token == "{") - static_cast<int>(token == "}");
      if (braces == 0 && token == keyword && declarations_[at + 1] == name) {
        return declarations_.subspan(at + 2);
      }
    }
    return {};
  }

  std::uint32_t number(Tokens& tokens) {
    const std::string_view given = next(tokens);
    std::string_view literal = given;
    if (Tokens constant = declared("const", given); !constant.empty()) {
      while (!constant.empty() && next(constant) != "=") continue;
      literal = next(constant);
      expect(constant, ";");
    }
    if (literal.ends_with('u') || literal.ends_with('i')) literal.remove_suffix(1);
    unsigned value = 0;
    if (parse_number(literal, value) && value >= 1 && value <= max_bytes) return value;
    fail(cat("'", given, "' is not a decimal number from 1 to ", max_bytes));
    return 1;
  }

  WgslLayout repeat(const WgslLayout& element, std::uint32_t count) {
    if (std::uint64_t{element.stride()} * count > max_bytes) return fail("the type is too large");
    WgslLayout array{{}, element.stride() * count, element.alignment};
    for (std::uint32_t index = 0; index < count; ++index) {
      place(array, element, cat("[", index, "]"), index * element.stride());
    }
    return array;
  }

  static void place(WgslLayout& whole, const WgslLayout& part, std::string_view path,
                    std::uint32_t offset) {
    for (const auto& scalar : part.scalars) {
      whole.scalars.push_back({cat(path, scalar.path), scalar.type, scalar.word + offset / 4});
    }
  }

  WgslLayout vector(const WgslLayout& scalar, char size) {
    const auto count = static_cast<std::uint32_t>(size - '0');
    WgslLayout vector = repeat(scalar, count);
    vector.alignment = std::bit_ceil(count) * 4;
    return vector;
  }

  // The `f` of `vec3f`, or the `<f32>` of `vec3<f32>`.
  WgslLayout component(std::string_view suffix, Tokens& tokens) {
    if (!suffix.empty()) {
      const std::string name = suffix == "h" ? "f16" : cat(suffix, "32");
      return named(name, tokens);
    }
    expect(tokens, "<");
    WgslLayout scalar = type(tokens);
    expect(tokens, ">");
    return scalar.size == 4 ? scalar : fail("a vector or matrix needs a scalar type");
  }

  WgslLayout members(Tokens& tokens) {
    WgslLayout layout;
    expect(tokens, "{");
    do {
      std::uint32_t alignment = 0;
      std::uint32_t size = 0;
      while (error_.empty() && accept(tokens, "@")) {
        const std::string_view attribute = next(tokens);
        if (attribute != "align" && attribute != "size") fail(cat("unexpected @", attribute));
        expect(tokens, "(");
        (attribute == "align" ? alignment : size) = number(tokens);
        expect(tokens, ")");
      }
      const std::string_view name = next(tokens);
      expect(tokens, ":");
      const WgslLayout member = type(tokens);
      alignment = std::max(round_up(alignment, 4), member.alignment);
      const std::uint32_t offset = round_up(layout.size, alignment);
      place(layout, member, cat(".", name), offset);
      layout.size = offset + std::max(size, member.size);
      layout.alignment = std::max(layout.alignment, alignment);
      if (layout.size > max_bytes) return fail("the type is too large");
    } while (error_.empty() && accept(tokens, ",") && !tokens.empty() && tokens[0] != "}");
    expect(tokens, "}");
    layout.size = layout.stride();
    return layout;
  }

  WgslLayout named(std::string_view name, Tokens& tokens) {
    const auto is_size = [&](std::size_t at) {
      return name.size() > at && name[at] >= '2' && name[at] <= '4';
    };
    if (Tokens body = declared("struct", name); !body.empty()) return members(body);
    if (Tokens alias = declared("alias", name); accept(alias, "=")) return type(alias);
    for (const std::string_view scalar : scalar_types) {
      if (name == scalar) return {{{"", scalar, 0}}, 4, 4};
    }
    if (name.starts_with("vec") && is_size(3) && name.size() <= 5) {
      return vector(component(name.substr(4), tokens), name[3]);
    }
    if (name.starts_with("mat") && is_size(3) && is_size(5) && name.size() <= 7) {
      const WgslLayout column = vector(component(name.substr(6), tokens), name[5]);
      return repeat(column, static_cast<std::uint32_t>(name[3] - '0'));
    }
    if (name != "array") {
      return fail(cat("'", name, "' is not u32, i32, f32, or a vector, matrix, array or declared ",
                      "struct of them"));
    }
    expect(tokens, "<");
    const WgslLayout element = type(tokens);
    expect(tokens, ",");
    const std::uint32_t count = number(tokens);
    expect(tokens, ">");
    return repeat(element, count);
  }

  WgslLayout type(Tokens& tokens) {
    if (++steps_ > max_steps || depth_ == max_depth) fail("the type nests too deeply");
    if (!error_.empty()) return {};
    ++depth_;
    const std::string_view name = next(tokens);
    WgslLayout layout = named(name, tokens);
    --depth_;
    return layout;
  }

  Tokens declarations_;
  unsigned steps_ = 0;
  unsigned depth_ = 0;
  std::string error_;
};

} // namespace

std::uint32_t WgslLayout::stride() const { return round_up(size, alignment); }

Result<WgslLayout> wgsl_layout(std::string_view type, std::string_view declarations) {
  const auto declared = tokenize(declarations);
  return Parser{declared}.parse(tokenize(type));
}

std::optional<Type> number_named(std::string_view type, std::string_view declarations) {
  for (const TypeInfo& number : all_types) {
    if (number.name == trim(type) && (number.bytes == 4 || !wgsl_layout(type, declarations)))
      return number.type;
  }
  return std::nullopt;
}

std::string wgsl_codec(const WgslLayout& layout, std::string_view name, std::string_view prefix) {
  const std::string words = cat("array<u32, ", layout.stride() / 4, ">");
  std::string unpack =
      cat("fn ", prefix, "_unpack(w: ", words, ") -> ", name, " {\nvar v = ", name, "();\n");
  std::string pack =
      cat("fn ", prefix, "_pack(v: ", name, ") -> ", words, " {\nvar w = ", words, "();\n");
  for (const auto& [path, type, word] : layout.scalars) {
    unpack += cat("v", path, " = bitcast<", type, ">(w[", word, "]);\n");
    pack += cat("w[", word, "] = bitcast<u32>(v", path, ");\n");
  }
  return cat(unpack, "return v;\n}\n", pack, "return w;\n}");
}

} // namespace upsweep::core
