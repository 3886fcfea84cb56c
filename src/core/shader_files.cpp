// The embedded WGSL. It is alone in this file so that the WebAssembly core, which downloads its
// WGSL in parts, can link a shader_file() of its own instead.

#include "core/shader.hpp"

namespace upsweep::core {

std::optional<std::string_view> shader_file(std::string_view path) {
  static constexpr std::pair<std::string_view, std::string_view> files[] = {
#include "shaders.inc"
  };
  for (const auto& [name, text] : files) {
    if (name == path) return text;
  }
  return std::nullopt;
}

} // namespace upsweep::core
