#pragma once

#include <string>
#include <vector>

#include "upsweep/reflect.hpp"
#include "upsweep/view.hpp"

namespace upsweep {

/// A read-only buffer that snippets read as a function: `name(index)` returns a `type`.
struct SnippetBuffer {
  std::string name;
  std::string type;
};

/// What a primitive's WGSL snippets may use. A snippet is a function body, such as a transform or
/// a monoid's `combine`. It must be pure: it may run more than once for an element.
struct SnippetScope {
  std::string declarations; ///< Structs, aliases, constants and functions.
  std::string uniforms;     ///< The type of `u`: a name, or "struct { near: f32, far: f32 }".
  std::vector<SnippetBuffer> buffers;
};

/// The buffers behind a SnippetScope, for one call.
struct SnippetArgs {
  View uniforms;             ///< Uniform usage, at a multiple of 256 bytes.
  std::vector<View> buffers; ///< One for each SnippetBuffer, in order.
};

/// Computes each element as it is loaded.
struct Transform {
  /// The stored element's WGSL type, or the name of a Type; by default, the descriptor's.
  std::string input;
  /// Sees the stored element `x` and its index `i`: "return x * x;". Without it, a scan or a
  /// reduction converts a stored number to its own type.
  std::string body;
};

inline table::Record describe(const SnippetBuffer& b) {
  return {"SnippetBuffer", {{"name", b.name, table::required}, {"type", b.type, table::required}}};
}

inline table::Record describe(const SnippetScope& s) {
  return {"SnippetScope",
          {{"declarations", s.declarations}, {"uniforms", s.uniforms}, {"buffers", s.buffers}}};
}

inline table::Record describe(const SnippetArgs& a) {
  return {"SnippetArgs", {{"uniforms", a.uniforms}, {"buffers", a.buffers}}};
}

inline table::Record describe(const Transform& t) {
  return {"Transform", {{"input", t.input}, {"body", t.body}}};
}

} // namespace upsweep
