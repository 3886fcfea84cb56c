#pragma once

// A WGSL module as a list of what it declares.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace upsweep::core {

/// A statement at module scope, as views into the module.
struct Declaration {
  std::string_view keyword; ///< "fn", "var", "struct", "enable" and so on, after any attributes.
  std::string_view name;    ///< Empty for a directive or an assertion.
  std::string_view text;
};

std::vector<Declaration> declarations_in(std::string_view wgsl);

/// Replaces each token by `new_name(token)`, but for the names of members and attributes.
std::string renamed(std::string_view wgsl,
                    const std::function<std::string(std::string_view)>& new_name);

} // namespace upsweep::core
