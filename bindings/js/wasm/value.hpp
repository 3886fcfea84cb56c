#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "upsweep/result.hpp"

#define EXPORT(name) [[clang::export_name(name)]]

namespace upsweep::js {

/// In the order of `kindOf` in src/module.ts.
enum class Kind : std::uint8_t {
  missing,
  boolean,
  number, ///< Or a bigint.
  string,
  array,
  bytes, ///< A typed array, a DataView or an ArrayBuffer.
  buffer,
  object,
  other,
};

/// A JavaScript value, for as long as the exported function runs. Equal strings and identical
/// objects have equal handles, and `undefined` has zero.
class Value {
public:
  enum class Handle : std::uint32_t {};
  struct Member;

  Value() = default;
  Value(Handle handle) : handle_(handle) {}
  Value(double number);
  Value(std::string_view text);
  Value(const char* text) : Value(std::string_view{text}) {}
  /// Copies into an ArrayBuffer.
  Value(std::span<const std::byte> bytes);
  static Value boolean(bool flag);
  /// `nearest + rest` exactly: a bigint, unless `rest` is zero.
  static Value sum(double nearest, double rest);
  static Value object(std::initializer_list<Member> members);
  template <class Range, class Convert> static Value array(const Range& items, Convert convert) {
    const Value made = empty(Kind::array);
    double index = 0;
    for (const auto& item : items) made.set(index++, convert(item));
    return made;
  }

  Handle handle() const { return handle_; }
  Kind kind() const;
  double number() const;
  /// What a bigint has over number().
  double rest() const;
  /// Copies bytes of a typed array, from `offset` on.
  void copy(std::uint64_t offset, std::span<std::byte> out) const;
  /// The contents of Kind::bytes, or else `String(value)` in UTF-8.
  std::string text() const;
  /// Copies the contents of Kind::bytes, and returns false unless they are as long as `out`.
  bool copy_to(std::span<std::byte> out) const;
  Value operator[](Value key) const;
  void set(Value key, Value value) const;
  Value keys() const;
  bool operator==(const Value&) const = default;

private:
  static Value empty(Kind kind);

  Handle handle_{};
};

struct Value::Member {
  const char* name;
  Value value;
};

inline Value number(std::uint64_t value) { return static_cast<double>(value); }

/// Makes JavaScript throw once the exported function has returned.
Value::Handle fail(const Error& error);

} // namespace upsweep::js
