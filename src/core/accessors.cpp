#include "core/accessors.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "core/text.hpp"

namespace upsweep::core {
namespace {

std::string join(std::span<const std::string> parts, std::string_view separator = ", ") {
  std::string text;
  for (const std::string& part : parts) text += cat(text.empty() ? "" : separator, part);
  return text;
}

class Generator {
public:
  Generator(const Port& port, bool bounded, const StorageVariable& variable,
            std::optional<std::uint32_t> phase, std::string_view user)
      : port_(port), bounded_(bounded), variable_(variable), phase_(phase), user_(user),
        words_(port.array.words()), length_(std::max(port.vector, 1U)),
        narrow_(port.array.narrow()), step_(narrow_ ? port.array.stride : port.array.stride / 4) {}

  std::string run(Serves serves) {
    const std::string element = cat("array<u32, ", words_, ">");
    const std::string vector = cat("array<", element, ", ", length_, ">");
    if (serves.vectors)
      define("read_vector", "", vector, [&] { return read(length_, element, vector); });
    if (!serves.elements) return std::move(text_);

    define("load", "", "u32", [&] { return cat("return ", load("at"), ";"); });
    define("load_word", ", w: u32", "u32", [&] { return cat("return ", load("at + w"), ";"); });
    define("read", "", element, [&] { return read(1, element, ""); });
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
    define("replace", ", expected: u32, value: u32", "u32", [&] {
      return cat("let result = atomicCompareExchangeWeak(&", slot("at"),
                 ", expected, value);\nreturn select(result.old_value, value, result.exchanged);");
    });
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

  // A slot is an element of the binding's array: a word or a vector.
  std::string slot(std::string_view index) const {
    const std::string& name = variable_.name;
    if (!variable_.strays) return cat(name, "[", index, "]");
    return cat(name, "[select(0u, ", index, ", (", index, ") < arrayLength(&", name, "))]");
  }

  std::string load_word(std::string_view index) const {
    const std::uint32_t by = variable_.vector;
    if (by > 1) return cat(slot(cat("(", index, ") / ", by, "u")), "[(", index, ") % ", by, "u]");
    return variable_.atomic ? cat("atomicLoad(&", slot(index), ")") : slot(index);
  }

  std::string load(std::string_view at) const {
    if (!narrow_) return load_word(at);
    return cat("((", load_word(cat("(", at, ") / 4u")), " >> ", shift(at), ") & ", mask(), ")");
  }

  // Only for a binding of words.
  std::string store(std::string_view at, std::string_view value) const {
    if (!narrow_ && variable_.atomic) return cat("atomicStore(&", slot(at), ", ", value, ");\n");
    if (!narrow_) return cat(slot(at), " = ", value, ";\n");
    const std::string word = cat("&", slot(cat("(", at, ") / 4u")));
    const std::string others = cat("~(", mask(), " << ", shift(at), ")");
    const std::string bits = cat("((", value, " & ", mask(), ") << ", shift(at), ")");
    if (port_.access != Access::atomic) return replace_bits(word, others, bits);
    // Two steps would mix the bits of invocations that store the same element.
    return cat("loop {\nlet old = atomicLoad(", word, ");\nif atomicCompareExchangeWeak(", word,
               ", old, (old & ", others, ") | ", bits, ").exchanged { break; }\n}\n");
  }

  static std::string replace_bits(std::string_view word, std::string_view others,
                                  std::string_view bits) {
    return cat("atomicAnd(", word, ", ", others, ");\natomicOr(", word, ", ", bits, ");\n");
  }
  static std::string shift(std::string_view at) { return cat("((", at, ") % 4u * 8u)"); }
  std::string mask() const { return port_.array.bytes == 1 ? "0xffu" : "0xffffu"; }

  // A part is a word of an element, or a narrow element. These say where the k-th part from `at`
  // on lies: as an address, and in bytes from the start of the slot that holds `at`.
  std::string address(std::uint32_t k) const {
    return cat("at + ", k / words_ * step_ + k % words_, "u");
  }
  std::uint32_t byte_of(std::uint32_t k) const {
    return phase_.value_or(0) + k / words_ * port_.array.stride + k % words_ * 4;
  }
  std::uint32_t slot_bytes() const { return variable_.vector * 4; }
  std::string slot_index(std::uint32_t after) const {
    return cat("at / ", narrow_ ? slot_bytes() : variable_.vector, "u + ", after, "u");
  }
  // Whether so many elements have the same places in their slots, wherever they start.
  bool fills_slots(std::uint32_t elements) const {
    return phase_ && elements * port_.array.bytes % slot_bytes() == 0;
  }

  std::string read(std::uint32_t count, std::string_view element, std::string_view vector) const {
    std::string body;
    std::vector<std::string> parts;
    for (std::uint32_t k = 0; k < count * words_; ++k) {
      if (!fills_slots(count)) {
        parts.push_back(load(address(k)));
        continue;
      }
      const std::uint32_t byte = byte_of(k);
      const std::uint32_t s = byte / slot_bytes();
      if (k == 0 || byte % slot_bytes() == 0) {
        body += cat("let v", s, " = ",
                    variable_.vector == 1 ? load_word(slot_index(s)) : slot(slot_index(s)), ";\n");
      }
      std::string part = cat("v", s);
      if (variable_.vector > 1) part += cat("[", byte % slot_bytes() / 4, "]");
      parts.push_back(narrow_ ? cat("((", part, " >> ", byte % 4 * 8, "u) & ", mask(), ")") : part);
    }
    std::vector<std::string> elements;
    for (std::size_t first = 0; first < parts.size(); first += words_) {
      elements.push_back(cat(element, "(", join(std::span{parts}.subspan(first, words_)), ")"));
    }
    return cat(body, "return ", vector, "(", join(elements), ");");
  }

  // The parts that go to one word.
  struct Word {
    std::uint32_t first_element = 0;
    std::vector<std::string> bits;
    std::vector<std::string> masks; // Of the parts that are written.
  };

  std::map<std::uint32_t, Word> pack(std::uint32_t elements, bool partial) const {
    std::map<std::uint32_t, Word> words;
    for (std::uint32_t k = 0; k < elements * words_; ++k) {
      Word& word = words.try_emplace(byte_of(k) / 4, k / words_).first->second;
      const std::string value = cat("value[", k / words_, "][", k % words_, "]");
      const std::string up = cat(" << ", byte_of(k) % 4 * 8, "u)");
      const std::string ones = narrow_ ? cat("(", mask(), up) : "0xffffffffu";
      word.bits.push_back(narrow_ ? cat("((", value, " & ", mask(), ")", up) : value);
      word.masks.push_back(partial ? cat("select(0u, ", ones, ", count > ", k / words_, "u)")
                                   : ones);
    }
    return words;
  }

  // A `partial` write stores only the first `count` elements. Where they end inside one of the
  // binding's vectors, it stores that whole, with the other bytes as they were.
  std::string write(std::uint32_t elements, bool partial) const {
    const std::uint32_t by = variable_.vector;
    std::string body;
    const auto add = [&](std::uint32_t element, std::string_view statement) {
      body += partial ? cat("if count > ", element, "u {\n", statement, "}\n") : cat(statement);
    };
    if (by == 1 && (!fills_slots(elements) || partial)) {
      for (std::uint32_t k = 0; k < elements * words_; ++k)
        add(k / words_, store(address(k), cat("value[", k / words_, "][", k % words_, "]")));
      return body;
    }
    std::vector<std::string> bits;
    std::vector<std::string> masks;
    const auto words = pack(elements, partial);
    for (const auto& [index, word] : words) {
      bits.push_back(join(word.bits, " | "));
      masks.push_back(join(word.masks, " | "));
      if (bits.size() < by) continue;
      const std::string place = slot(slot_index(index / by));
      const std::string type = by == 1 ? "" : variable_.element_type();
      const std::string value = cat(type, "(", join(std::exchange(bits, {})), ")");
      const std::string given = cat(type, "(", join(std::exchange(masks, {})), ")");
      if (by > 1) {
        add(words.at(index + 1 - by).first_element,
            partial ? cat(place, " = (", place, " & ~", given, ") | (", value, " & ", given, ");\n")
                    : cat(place, " = ", value, ";\n"));
      } else if (word.bits.size() * port_.array.bytes == 4) {
        body += cat("atomicStore(&", place, ", ", value, ");\n");
      } else {
        body += replace_bits(cat("&", place), cat("~", given), value);
      }
    }
    return body;
  }

  const Port& port_;
  bool bounded_;
  const StorageVariable& variable_;
  std::optional<std::uint32_t> phase_;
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
                      std::optional<std::uint32_t> phase, Serves serves, std::string_view user) {
  return Generator{port, bounded, variable, phase, user}.run(serves);
}

} // namespace upsweep::core
