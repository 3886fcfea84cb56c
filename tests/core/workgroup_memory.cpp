#include "core/workgroup_memory.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "core/wgsl_type.hpp"

namespace upsweep::test {
namespace {

// Reads types, and the constant expressions that size arrays, from a place in a kernel.
class Reader {
public:
  Reader(std::string_view wgsl, std::size_t at)
      : wgsl_(wgsl), tokens_(core::tokenize(wgsl.substr(at, wgsl.find(';', at) + 1 - at))) {}

  std::uint32_t type_bytes() {
    const std::string_view name = next();
    if (name != "array" && name != "atomic") {
      const auto layout = core::wgsl_layout(name, name == "u32" ? "" : wgsl_);
      if (!layout) throw std::runtime_error(layout.error().message);
      return layout->stride();
    }
    expect("<");
    std::uint32_t bytes = type_bytes();
    if (accept(",")) bytes *= sum();
    expect(">");
    return bytes;
  }

private:
  std::string_view next() { return tokens_.at(at_++); }

  bool accept(std::string_view token) {
    const bool found = tokens_.at(at_) == token;
    if (found) ++at_;
    return found;
  }

  void expect(std::string_view token) {
    if (!accept(token)) throw std::runtime_error(core::cat("unexpected ", next()));
  }

  std::uint32_t sum() {
    std::uint32_t value = product();
    for (bool adds = false; (adds = accept("+")) || accept("-");)
      value = adds ? value + product() : value - product();
    if (accept("<") && accept("<")) value <<= product();
    return value;
  }

  std::uint32_t product() {
    std::uint32_t value = factor();
    for (;;) {
      if (accept("*")) {
        value *= factor();
      } else if (accept("/")) {
        value /= factor();
      } else if (accept("%")) {
        value %= factor();
      } else {
        return value;
      }
    }
  }

  std::uint32_t factor() {
    if (accept("max") || tokens_.at(at_) == "(") {
      expect("(");
      std::uint32_t value = sum();
      if (accept(",")) value = std::max(value, sum());
      expect(")");
      return value;
    }
    const std::string_view token = next();
    if (!core::is_identifier(token))
      return static_cast<std::uint32_t>(std::stoul(core::cat(token)));
    const std::string declaration = core::cat("const ", token, " =");
    const std::size_t at = wgsl_.find(declaration);
    if (at == std::string_view::npos) throw std::runtime_error(core::cat("no constant ", token));
    Reader definition{wgsl_, at + declaration.size()};
    const std::uint32_t value = definition.sum();
    definition.expect(";");
    return value;
  }

  std::string_view wgsl_;
  std::vector<std::string_view> tokens_;
  std::size_t at_ = 0;
};

} // namespace

std::uint32_t workgroup_bytes(std::string_view wgsl) {
  std::uint32_t bytes = 0;
  for (std::size_t at = 0; (at = wgsl.find("var<workgroup>", at)) != std::string_view::npos;) {
    at = wgsl.find(':', at) + 1;
    bytes += core::round_up(Reader{wgsl, at}.type_bytes(), 16);
  }
  return bytes;
}

} // namespace upsweep::test
