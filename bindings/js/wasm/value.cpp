#include "value.hpp"

#define IMPORT(name) [[clang::import_module("js"), clang::import_name(name)]]

namespace upsweep::js {

using Handle = Value::Handle;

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
IMPORT("fail") void fail(ErrorCode code, Handle message);
} // namespace imports

Value::Value(double number) : handle_(imports::from_number(number)) {}
Value::Value(std::string_view text) : handle_(imports::from_text(text.data(), text.size())) {}
Value::Value(std::span<const std::byte> bytes)
    : handle_(imports::from_bytes(bytes.data(), bytes.size())) {}

Value Value::boolean(bool flag) { return imports::from_flag(flag); }
Value Value::sum(double nearest, double rest) { return imports::from_sum(nearest, rest); }

Value Value::object(std::initializer_list<Member> members) {
  const Value made = empty(Kind::object);
  for (const Member& member : members) made.set(member.name, member.value);
  return made;
}

Kind Value::kind() const { return imports::kind(handle_); }
double Value::number() const { return imports::number(handle_); }
double Value::rest() const { return imports::rest(handle_); }

void Value::copy(std::uint64_t offset, std::span<std::byte> out) const {
  imports::copy(handle_, static_cast<double>(offset), out.data(), out.size());
}

std::string Value::text() const {
  std::string out(imports::text(handle_, nullptr), '\0');
  imports::text(handle_, out.data());
  return out;
}

bool Value::copy_to(std::span<std::byte> out) const {
  return imports::text(handle_, nullptr) == out.size() &&
         imports::text(handle_, reinterpret_cast<char*>(out.data())) == out.size();
}

Value Value::operator[](Value key) const { return imports::get(handle_, key.handle_); }
Value Value::keys() const { return imports::keys(handle_); }
Value Value::empty(Kind kind) { return imports::empty(kind == Kind::array); }
void Value::set(Value key, Value value) const { imports::set(handle_, key.handle_, value.handle_); }

Handle fail(const Error& error) {
  imports::fail(error.code, Value{error.message}.handle());
  return {};
}

} // namespace upsweep::js
