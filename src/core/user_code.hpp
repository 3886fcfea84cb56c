#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/planner.hpp"
#include "core/wgsl_type.hpp"
#include "upsweep/snippet.hpp"

namespace upsweep::core {

/// The WGSL that a descriptor brings: its types, function bodies, uniforms and buffers. Names that
/// the user declares get a suffix, so they can neither clash with a kernel's nor hide a built-in.
/// It may call the functions of value/conversions.wgsl. The first refusal sticks.
class UserCode {
public:
  explicit UserCode(const SnippetScope& scope);

  /// Declares `name` as the user's `type`, with `PREFIX_pack` and `PREFIX_unpack`. Returns the
  /// bytes of one in an array, which may be at most `max_bytes`. The name of a Type is a number.
  std::uint32_t add_type(std::string_view argument, std::string_view type, std::string_view name,
                         std::string_view prefix, std::uint32_t max_bytes = 256);

  /// The same for a number. `name` is its widened type, or a vec2u if it has 64 bits. Unpacking
  /// widens it, and packing rounds a float.
  std::uint32_t add_number(Type type, std::string_view name, std::string_view prefix);

  /// The WGSL type `element` if that is given, and else the number. By default it is named as the
  /// kernels name the `x` of a snippet; a kernel that has two needs other names for one.
  std::uint32_t add_element(std::string_view argument, std::string_view element, Type number,
                            std::string_view name = "Stored", std::string_view prefix = "stored") {
    return element.empty() ? add_number(number, name, prefix)
                           : add_type(argument, element, name, prefix);
  }

  struct Parameter {
    std::string_view name;
    std::string_view type;
  };
  void add_function(std::string_view argument, std::string_view name,
                    const std::vector<Parameter>& parameters, std::string_view result,
                    std::string_view body);

  /// An empty message is no refusal.
  void refuse(std::string_view argument, std::string_view message);
  const Status& status() const { return status_; }
  const Shader& shader() const { return shader_; }

  /// One call's uniforms and buffers.
  struct Inputs {
    Array uniforms;
    std::vector<Array> buffers;

    /// Every launch that includes shader() needs this.
    void attach(Launch& launch) const;
  };

private:
  std::string rename(std::string_view wgsl) const;
  void add_helpers_for(std::string_view wgsl);
  std::optional<WgslLayout> declare(std::string_view argument, std::string_view type,
                                    std::string_view name);

  Status status_;
  std::string declarations_;
  std::string hint_; ///< Follows a compile error in a function that is added from now on.
  std::vector<std::string> names_;
  Shader shader_;
};

} // namespace upsweep::core
