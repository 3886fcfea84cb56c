// The input is a type, declarations, a function body and a compiler's message, parted by `$`.
// An accepted type's scalars rise, and lie inside it.

#include "core/user_code.hpp"

#include "target.hpp"

void fuzz(std::string_view input) {
  using namespace upsweep::core;
  auto parts = split(input, '$');
  parts.resize(4);
  if (const auto layout = wgsl_layout(parts[0], parts[1])) {
    std::uint32_t end = 0;
    for (const auto& scalar : layout->scalars) {
      require(scalar.word >= end);
      end = scalar.word + 1;
    }
    require(end != 0 && end * 4 <= layout->size && layout->stride() % 4 == 0);
  }

  UserCode user{{std::string{parts[1]}, "", {{"table", "u32"}}}};
  user.add_type("type", parts[0], "Value", "value");
  user.add_function("body", "f", {{"x", "Value"}}, "u32", parts[2]);
  if (!user.status()) return;
  const auto kernel = compose(user.shader());
  require(kernel && !explain_compile_error(*kernel, parts[3]).message.empty());
}
