#include "core/accessors.hpp"

#include <algorithm>
#include <vector>

#include "core/text.hpp"

namespace upsweep::core {
namespace {

std::string join(std::span<const std::string> parts) {
  std::string text;
  for (const std::string& part : parts) text += cat(text.empty() ? "" : ", ", part);
  return text;
}

class Generator {
public:
  Generator(const Port& port, const StorageVariable& variable, std::string_view user)
      : port_(port), variable_(variable), user_(user), words_(port.array.words()),
        run_(std::max(port.run, 1U)), narrow_(port.array.narrow()),
        step_(narrow_ ? port.array.stride : port.array.stride / 4) {}

  std::string run() {
    define("load", "", "u32", [&] { return cat("return ", load("at"), ";"); });
    define("store", ", value: u32", "", [&] { return store("at", "value"); });
    define("load_word", ", w: u32", "u32", [&] { return cat("return ", load("at + w"), ";"); });
    define("store_word", ", w: u32, value: u32", "", [&] { return store("at + w", "value"); });

    const std::string element = cat("array<u32, ", words_, ">");
    const std::string run = cat("array<", element, ", ", run_, ">");
    define("read", "", element, [&] { return read(1, element, ""); });
    define("read_run", "", run, [&] { return read(run_, element, run); });
    define("write", cat(", value: ", element), "", [&] { return write(1, false); });
    define("write_run", cat(", value: ", run), "", [&] { return write(run_, true); });

    for (const auto& [name, builtin] :
         {std::pair{"add", "Add"}, {"max", "Max"}, {"min", "Min"}, {"or", "Or"}}) {
      const auto body = [&] {
        return cat("return atomic", builtin, "(&", word("at"), ", value);");
      };
      if (port_.access == Access::atomic) define(name, ", value: u32", "u32", body);
    }
    return std::move(text_);
  }

private:
  // In every function `at` is element i's address: in words, or in bytes if elements are narrow.
  void define(std::string_view suffix, std::string_view parameters, std::string_view result,
              const auto& body) {
    const std::string opening = cat(port_.name, "_", suffix, "(");
    if (user_.find(opening) == std::string_view::npos) return;
    if (result.empty() && port_.access == Access::read) return;
    const std::string base = variable_.has_bases ? cat("params.", port_.name, "_base + ") : "";
    text_ += cat("fn ", opening, "i: u32", parameters, ")", result.empty() ? "" : " -> ", result,
                 " {\nlet at = ", base, "i * ", step_, "u;\n", body(), "\n}\n");
  }

  std::string word(std::string_view at) const {
    if (variable_.vector == 1) return cat(variable_.name, "[", at, "]");
    return cat(variable_.name, "[(", at, ") / ", variable_.vector, "u][(", at, ") % ",
               variable_.vector, "u]");
  }

  std::string load(std::string_view at) const {
    const std::string place = word(narrow_ ? cat("(", at, ") / 4u") : cat(at));
    const std::string value = variable_.atomic ? cat("atomicLoad(&", place, ")") : place;
    return narrow_ ? cat("((", value, " >> ", shift(at), ") & ", mask(), ")") : value;
  }

  std::string store(std::string_view at, std::string_view value) const {
    if (narrow_) {
      const std::string place = word(cat("(", at, ") / 4u"));
      return cat("atomicAnd(&", place, ", ~(", mask(), " << ", shift(at), "));\natomicOr(&", place,
                 ", (", value, " & ", mask(), ") << ", shift(at), ");\n");
    }
    if (variable_.atomic) return cat("atomicStore(&", word(at), ", ", value, ");\n");
    return cat(word(at), " = ", value, ";\n");
  }

  static std::string shift(std::string_view at) { return cat("((", at, ") % 4u * 8u)"); }
  std::string mask() const { return port_.array.bytes == 1 ? "0xffu" : "0xffffu"; }

  // The k-th word of the elements from `at` on.
  std::string address(std::uint32_t k) const {
    return cat("at + ", k / words_ * step_ + k % words_, "u");
  }

  // Whole vectors serve when they hold only words of these elements.
  std::uint32_t width(std::uint32_t elements) const {
    return elements * words_ % variable_.vector == 0 ? variable_.vector : 1;
  }
  std::string vector(std::uint32_t k) const {
    return cat(variable_.name, "[at / ", variable_.vector, "u + ",
               (k / words_ * step_ + k % words_) / variable_.vector, "u]");
  }

  std::string read(std::uint32_t count, std::string_view element, std::string_view run) const {
    const std::uint32_t by = width(count);
    std::string body;
    std::vector<std::string> words;
    for (std::uint32_t k = 0; k < count * words_; ++k) {
      if (by > 1 && k % by == 0) body += cat("let v", k / by, " = ", vector(k), ";\n");
      words.push_back(by > 1 ? cat("v", k / by, "[", k % by, "]") : load(address(k)));
    }
    std::vector<std::string> elements;
    for (std::size_t first = 0; first < words.size(); first += words_) {
      elements.push_back(cat(element, "(", join(std::span{words}.subspan(first, words_)), ")"));
    }
    return cat(body, "return ", run, "(", join(elements), ");");
  }

  std::string write(std::uint32_t count, bool is_run) const {
    const std::uint32_t by = width(count);
    std::string body;
    std::vector<std::string> words;
    for (std::uint32_t k = 0; k < count * words_; ++k) {
      words.push_back(cat("value", is_run ? cat("[", k / words_, "]") : "", "[", k % words_, "]"));
      if (by == 1) {
        body += store(address(k), words.back());
      } else if (k % by == by - 1) {
        body += cat(vector(k + 1 - by), " = ", variable_.element_type(), "(",
                    join(std::span{words}.last(by)), ");\n");
      }
    }
    return body;
  }

  const Port& port_;
  const StorageVariable& variable_;
  std::string_view user_;
  std::uint32_t words_;
  std::uint32_t run_;
  bool narrow_;
  std::uint32_t step_;
  std::string text_;
};

} // namespace

std::string StorageVariable::element_type() const {
  if (atomic) return "atomic<u32>";
  return vector == 1 ? "u32" : cat("vec", vector, "u");
}

std::string accessors(const Port& port, const StorageVariable& variable, std::string_view user) {
  return Generator{port, variable, user}.run();
}

} // namespace upsweep::core
