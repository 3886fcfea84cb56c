#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/plan.hpp"

namespace upsweep::core {

/// What the composer builds a kernel from: constants, files of shaders/ and generated text.
class Shader {
public:
  struct Constant {
    std::string name;
    std::uint32_t value = 0;
    bool is_flag = false;
  };
  struct Piece {
    enum class Kind : std::uint8_t { file, text, snippet };
    Kind kind = Kind::text;
    std::string content; ///< A path, or WGSL.
    std::string name;    ///< Snippets only.
    std::string hint;    ///< The same.
  };

  /// `const NAME = 3u;`, which may also bound an unrolled loop. It replaces an earlier value.
  Shader& constant(std::string name, std::uint32_t value) {
    return set({std::move(name), value, false});
  }
  /// `const NAME = true;`, which `#if` may also test.
  Shader& flag(std::string name, bool value = true) {
    return set({std::move(name), value ? 1U : 0U, true});
  }
  /// Makes `#choose "FOLDER"` include FOLDER/MODULE.wgsl. It replaces an earlier choice.
  Shader& choose(std::string folder, std::string_view module) {
    choices_[std::move(folder)] = module;
    return *this;
  }
  Shader& include(std::string path) { return add({Piece::Kind::file, std::move(path)}); }
  /// WGSL that is taken as it is.
  Shader& text(std::string wgsl) { return add({Piece::Kind::text, std::move(wgsl)}); }
  /// The same, for the user's WGSL: compile errors in it are reported with `name`, its line and
  /// the `hint`.
  Shader& snippet(std::string name, std::string wgsl, std::string hint = {}) {
    return add({Piece::Kind::snippet, std::move(wgsl), std::move(name), std::move(hint)});
  }
  Shader& merge(const Shader& other);

  const std::vector<Constant>& constants() const { return constants_; }
  const std::vector<Piece>& pieces() const { return pieces_; }
  /// Empty if there is none.
  std::string_view choice(std::string_view folder) const;
  std::optional<std::uint32_t> find(std::string_view name) const;
  /// Equal for shaders that compose to the same text.
  std::string key() const;

private:
  Shader& set(Constant constant);
  Shader& add(Piece piece) {
    pieces_.push_back(std::move(piece));
    return *this;
  }

  std::vector<Constant> constants_;
  std::vector<Piece> pieces_;
  std::map<std::string, std::string, std::less<>> choices_;
};

/// A file of shaders/, without its comments. The text stays valid.
std::optional<std::string_view> shader_file(std::string_view path);

struct ComposerOptions {
  std::string_view directives; ///< WGSL that must come first, such as `enable`.
  bool unroll = true;
  const std::map<std::string, std::string, std::less<>>* files = nullptr; ///< Before the embedded.
};

/// Fills a Kernel's source and snippets. Files may use these, each on a line of its own:
///
///     #include "tile/scan.wgsl"      once for each kernel, however often it is asked for
///     #choose "sort/rank"            the same for the chosen one of a folder's files
///     #if A && !B || C, #elif, #else, #endif
///     for (var i = 0u; i < N; i++) { // unroll
///
/// A flag or a choice that the Shader lacks is an error, so a misspelt one cannot pass for false.
/// N is a literal or a constant. A loop that has `break` or `continue`, or changes `i`, is refused.
/// One marked `// unroll unless FLAG` stays a loop if FLAG is on; this flag may be absent.
Result<Kernel> compose(const Shader& shader, const ComposerOptions& options = {});

} // namespace upsweep::core
