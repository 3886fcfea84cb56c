#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "upsweep/result.hpp"

#define EXPORT(name) [[clang::export_name(name)]]
#define IMPORT(name) [[clang::import_module("js"), clang::import_name(name)]]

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

enum class Handle : std::uint32_t {};

// Defined in src/module.ts.
namespace imports {
IMPORT("kind") Kind kind(Handle value);
IMPORT("number") double number(Handle value);
IMPORT("text") std::size_t text(Handle value, char* out);
IMPORT("rest") double rest(Handle value);
IMPORT("copy") void copy(Handle array, double offset, std::byte* out, std::size_t size);
IMPORT("get") Handle get(Handle object, Handle key);
IMPORT("set") void set(Handle object, Handle key, Handle value);
IMPORT("keys") Handle keys(Handle object);
IMPORT("fromNumber") Handle from_number(double number);
IMPORT("fromSum") Handle from_sum(double nearest, double rest);
IMPORT("fromFlag") Handle from_flag(bool flag);
IMPORT("fromText") Handle from_text(const char* text, std::size_t size);
IMPORT("fromBytes") Handle from_bytes(const std::byte* bytes, std::size_t size);
IMPORT("empty") Handle empty(bool is_array);
IMPORT("shader") Handle shader(Handle path);
IMPORT("fail") void fail(ErrorCode code, Handle message);
} // namespace imports

/// A JavaScript value, for as long as the exported function runs. Equal strings and identical
/// objects have equal handles, and `undefined` has zero.
class Value {
public:
  using Member = std::pair<const char*, Value>;

  Value() = default;
  Value(Handle handle) : handle_(handle) {}
  Value(double number) : handle_(imports::from_number(number)) {}
  Value(std::string_view text) : handle_(imports::from_text(text.data(), text.size())) {}
  Value(const char* text) : Value(std::string_view{text}) {}
  /// Copies into an ArrayBuffer.
  Value(std::span<const std::byte> bytes)
      : handle_(imports::from_bytes(bytes.data(), bytes.size())) {}
  static Value boolean(bool flag) { return imports::from_flag(flag); }
  /// `nearest + rest` exactly: a bigint, unless `rest` is zero.
  static Value sum(double nearest, double rest) { return imports::from_sum(nearest, rest); }
  static Value object(std::initializer_list<Member> members) {
    const Value made = imports::empty(false);
    for (const auto& [name, value] : members) made.set(name, value);
    return made;
  }
  template <class Range, class Convert> static Value array(const Range& items, Convert convert) {
    const Value made = imports::empty(true);
    double index = 0;
    for (const auto& item : items) made.set(index++, convert(item));
    return made;
  }

  Handle handle() const { return handle_; }
  Kind kind() const { return imports::kind(handle_); }
  double number() const { return imports::number(handle_); }
  /// What a bigint has over number().
  double rest() const { return imports::rest(handle_); }
  /// Copies bytes of a typed array, from `offset` on.
  void copy(std::uint64_t offset, std::span<std::byte> out) const {
    imports::copy(handle_, static_cast<double>(offset), out.data(), out.size());
  }
  /// The contents of Kind::bytes, or else `String(value)` in UTF-8.
  std::string text() const {
    std::string out(imports::text(handle_, nullptr), '\0');
    imports::text(handle_, out.data());
    return out;
  }
  /// Copies the contents of Kind::bytes, and returns false unless they are as long as `out`.
  bool copy_to(std::span<std::byte> out) const {
    if (imports::text(handle_, nullptr) != out.size()) return false;
    copy(0, out);
    return true;
  }
  Value operator[](Value key) const { return imports::get(handle_, key.handle_); }
  void set(Value key, Value value) const { imports::set(handle_, key.handle_, value.handle_); }
  Value keys() const { return imports::keys(handle_); }
  bool operator==(const Value&) const = default;

private:
  Handle handle_{};
};

inline Value number(std::uint64_t value) { return static_cast<double>(value); }

/// Makes JavaScript throw once the exported function has returned.
inline Handle fail(const Error& error) {
  imports::fail(error.code, Value{error.message}.handle());
  return {};
}

} // namespace upsweep::js
