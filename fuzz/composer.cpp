// Any shader file is refused, or composed with no directive left.

#include "core/shader.hpp"
#include "target.hpp"

void fuzz(std::string_view input) {
  using namespace upsweep::core;
  const std::map<std::string, std::string, std::less<>> files{{"main", std::string{input}}};
  const Shader shader = Shader{}.flag("A").flag("B", false).constant("N", 3).include("main");
  for (const bool unroll : {true, false}) {
    const auto kernel = compose(shader, {"", unroll, &files});
    require(kernel ? kernel->source.find("\n#") == std::string::npos
                   : kernel.error().message.starts_with("composer: "));
  }
}
