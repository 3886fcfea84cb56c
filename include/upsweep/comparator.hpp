#pragma once

#include <string>

#include "upsweep/reflect.hpp"

namespace upsweep {

/// An order in WGSL. It must be a strict weak order, which `a < b` is not for floats with NaN among
/// them. Any other gives unspecified values in the outputs, and nothing worse.
struct Comparator {
  /// The keys' WGSL type, of at most 64 bytes; by default, the descriptor's `key`.
  std::string type;
  std::string body; ///< Whether `a` goes before `b`: "return a.cost < b.cost;".
};

inline table::Record describe(const Comparator& c) {
  return {"Comparator", {{"type", c.type}, {"body", c.body, table::required}}};
}

} // namespace upsweep
