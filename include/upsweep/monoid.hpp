#pragma once

#include <cstdint>
#include <string>

#include "upsweep/reflect.hpp"

namespace upsweep {

/// Integers wrap in their type. Float min and max propagate NaN, and take -0 as less than +0. The
/// bitwise ops take integers. argmin and argmax give an Indexed: the first NaN if there is one,
/// else the first extreme.
enum class Op : std::uint8_t { add, mul, min, max, bit_and, bit_or, bit_xor, argmin, argmax };

/// The element that argmin and argmax write. Of no elements, `index` is 0xffffffff.
template <class T> struct Indexed {
  T value;
  std::uint32_t index;

  bool operator==(const Indexed&) const = default;
};

/// An associative operation in WGSL. It need not commute: `a` is always the earlier operand.
struct Monoid {
  /// A name or "struct { a: f32, b: f32 }", of 32-bit scalars, vectors, matrices, arrays and
  /// structs, at most 64 bytes. Buffers hold it in WGSL's storage layout. Snippets call it `Value`.
  std::string type;
  std::string identity; ///< "return Value(1.0, 0.0);"
  std::string combine;  ///< Sees `a` and `b`: "return Value(a.a * b.a, a.b * b.a + b.b);"
};

inline table::Choice describe(Op /*type*/) {
  return {"Op", {"add", "mul", "min", "max", "and", "or", "xor", "argmin", "argmax"}};
}

inline table::Record describe(const Monoid& m) {
  using table::required;
  return {"Monoid",
          {{"type", m.type, required},
           {"identity", m.identity, required},
           {"combine", m.combine, required}}};
}

} // namespace upsweep
