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
  Generator(const Port& port, bool bounded, const StorageVariable& variable, std::string_view user)
      : port_(port), bounded_(bounded), variable_(variable), user_(user),
        words_(port.array.words()), length_(std::max(port.vector, 1U)),
        narrow_(port.array.narrow()), step_(narrow_ ? port.array.stride : port.array.stride / 4) {}

  std::string run() {
    const std::string element = cat("array<u32, ", words_, ">");
    const std::string vector = cat("array<", element, ", ", length_, ">");
    define("load", "", "u32", [&] { return cat("return ", load("at"), ";"); });
    define("load_word", ", w: u32", "u32", [&] { return cat("return ", load("at + w"), ";"); });
    define("read", "", element, [&] { return read(1, element, ""); });
    define("read_vector", "", vector, [&] { return read(length_, element, vector); });
    if (port_.access == Access::read) return std::move(text_);

    if (variable_.vector == 1) {
      define("store", ", value: u32", "", [&] { return store("at", "value"); });
      define("store_word", ", w: u32, value: u32", "", [&] { return store("at + w", "value"); });
    }
    if (words_ % variable_.vector == 0) {
      define("write", cat(", element: ", element), "",
             [&] { return cat("let value = array(element);\n", write(1, false)); });
    }
    define("write_vector", cat(", value: ", vector), "", [&] { return write(length_, false); });
    define("write_partial_vector", cat(", value: ", vector, ", count: u32"), "",
           [&] { return write(length_, true); });
    if (port_.access != Access::atomic) return std::move(text_);

    for (const auto& [name, builtin] :
         {std::pair{"add", "Add"}, {"max", "Max"}, {"min", "Min"}, {"or", "Or"}}) {
      define(name, ", value: u32", "u32",
             [&] { return cat("return atomic", builtin, "(&", slot("at"), ", value);"); });
    }
    return std::move(text_);
  }

private:
  // In every function `at` is element i's address: in words, or in bytes if elements are narrow.
  void define(std::string_view suffix, std::string_view parameters, std::string_view result,
              const auto& body) {
    const std::string opening = cat(port_.name, "_", suffix, "(");
    if (user_.find(opening) == std::string_view::npos) return;
    text_ += cat("fn ", opening, "i: u32", parameters, ")", result.empty() ? "" : " -> ", result,
                 " {\n");
    if (bounded_ && result.empty())
      text_ += cat("if i >= params.", port_.name, "_length { return; }\n");
    const std::string base = variable_.has_bases ? cat("params.", port_.name, "_base + ") : "";
    text_ += cat("let at = ", base, "i * ", step_, "u;\n", body(), "\n}\n");
  }

  // An element of the binding's array: a word or a vector.
  std::string slot(std::string_view index) const {
    const std::string& name = variable_.name;
    if (!variable_.strays) return cat(name, "[", index, "]");
    return cat(name, "[select(0u, ", index, ", (", index, ") < arrayLength(&", name, "))]");
  }

  std::string load(std::string_view at) const {
    const std::uint32_t by = narrow_ ? 4 : variable_.vector;
    std::string value = slot(by == 1 ? cat(at) : cat("(", at, ") / ", by, "u"));
    if (variable_.vector > 1) return cat(value, "[(", at, ") % ", by, "u]");
    if (variable_.atomic) value = cat("atomicLoad(&", value, ")");
    return narrow_ ? cat("((", value, " >> ", shift(at), ") & ", mask(), ")") : value;
  }

  // Only for a binding of words.
  std::string store(std::string_view at, std::string_view value) const {
    if (!narrow_ && variable_.atomic) return cat("atomicStore(&", slot(at), ", ", value, ");\n");
    if (!narrow_) return cat(slot(at), " = ", value, ";\n");
    const std::string word = cat("&", slot(cat("(", at, ") / 4u")));
    const std::string others = cat("~(", mask(), " << ", shift(at), ")");
    const std::string bits = cat("((", value, " & ", mask(), ") << ", shift(at), ")");
    if (port_.access != Access::atomic)
      return cat("atomicAnd(", word, ", ", others, ");\natomicOr(", word, ", ", bits, ");\n");
    // Two steps would mix the bits of invocations that store the same element.
    return cat("loop {\nlet old = atomicLoad(", word, ");\nif atomicCompareExchangeWeak(", word,
               ", old, (old & ", others, ") | ", bits, ").exchanged { break; }\n}\n");
  }

  static std::string shift(std::string_view at) { return cat("((", at, ") % 4u * 8u)"); }
  std::string mask() const { return port_.array.bytes == 1 ? "0xffu" : "0xffffu"; }

  // Where the k-th word of the elements from `at` on lies, relative to `at`.
  std::uint32_t distance(std::uint32_t k) const { return k / words_ * step_ + k % words_; }
  std::string address(std::uint32_t k) const { return cat("at + ", distance(k), "u"); }
  std::string vector_slot(std::uint32_t k) const {
    return slot(cat("at / ", variable_.vector, "u + ", distance(k) / variable_.vector, "u"));
  }

  std::string read(std::uint32_t count, std::string_view element, std::string_view vector) const {
    // The binding's vectors serve when they hold only words of these elements.
    const std::uint32_t by = count * words_ % variable_.vector == 0 ? variable_.vector : 1;
    std::string body;
    std::vector<std::string> words;
    for (std::uint32_t k = 0; k < count * words_; ++k) {
      if (by > 1 && k % by == 0) body += cat("let v", k / by, " = ", vector_slot(k), ";\n");
      words.push_back(by > 1 ? cat("v", k / by, "[", k % by, "]") : load(address(k)));
    }
    std::vector<std::string> elements;
    for (std::size_t first = 0; first < words.size(); first += words_) {
      elements.push_back(cat(element, "(", join(std::span{words}.subspan(first, words_)), ")"));
    }
    return cat(body, "return ", vector, "(", join(elements), ");");
  }

  // A `partial` write stores only the first `count` elements. Where they end inside one of the
  // binding's vectors, it stores that whole, with the other words as they were.
  std::string write(std::uint32_t elements, bool partial) const {
    const std::uint32_t by = variable_.vector;
    std::string body;
    for (std::uint32_t first = 0; first < elements * words_; first += by) {
      std::vector<std::string> words;
      std::vector<std::string> is_given;
      for (std::uint32_t k = first; k < first + by; ++k) {
        words.push_back(cat("value[", k / words_, "][", k % words_, "]"));
        is_given.push_back(cat("count > ", k / words_, "u"));
      }
      std::string vector = cat(variable_.element_type(), "(", join(words), ")");
      if (partial)
        vector = cat("select(", vector_slot(first), ", ", vector, ", vec", by, "(", join(is_given),
                     "))");
      const std::string statement =
          by == 1 ? store(address(first), words[0]) : cat(vector_slot(first), " = ", vector, ";\n");
      body += partial ? cat("if ", is_given[0], " {\n", statement, "}\n") : statement;
    }
    return body;
  }

  const Port& port_;
  bool bounded_;
  const StorageVariable& variable_;
  std::string_view user_;
  std::uint32_t words_;
  std::uint32_t length_; // Of the port's vectors, in elements.
  bool narrow_;
  std::uint32_t step_;
  std::string text_;
};

} // namespace

std::string StorageVariable::element_type() const {
  if (atomic) return "atomic<u32>";
  return vector == 1 ? "u32" : cat("vec", vector, "u");
}

std::string accessors(const Port& port, bool bounded, const StorageVariable& variable,
                      std::string_view user) {
  return Generator{port, bounded, variable, user}.run();
}

} // namespace upsweep::core
