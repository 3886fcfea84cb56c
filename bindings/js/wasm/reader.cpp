#include "reader.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/text.hpp"

namespace upsweep::js {
namespace {

using core::cat;

std::string describe(Value value) {
  switch (value.kind()) {
  case Kind::string: return cat("\"", value.text(), "\"");
  case Kind::array: return "an array";
  case Kind::bytes: return "a typed array";
  case Kind::buffer: return "a GPUBuffer";
  case Kind::object: return "an object";
  default: return value.text();
  }
}

} // namespace

Reader::Members::Members(Reader& reader, Value object) : reader_(reader), object_(object) {
  reader_.expect(object.kind() == Kind::object, object, "an object");
}

Reader::Members::~Members() {
  if (!reader_.status_) return;
  const Value names = object_.keys();
  for (double i = 0; names[i] != Value{}; ++i) {
    const std::string name = names[i].text();
    if (cat(known_, ",").find(cat(", ", name, ",")) != std::string::npos) continue;
    reader_.refuse(cat("no option is named \"", name, "\"; there are ",
                       known_.empty() ? "none" : known_.substr(2)));
  }
  // A misspelt name explains a missing one, so it comes first.
  if (missing_ != nullptr) reader_.refuse(cat("needs the option \"", missing_, "\""));
}

void Reader::Members::visit(const char* name, void* out, void (*read)(Reader&, Value, void*)) {
  if (!reader_.status_) return;
  const std::string key = camel_case(name);
  known_ += cat(", ", key);
  const Value value = object_[Value{key}];
  if (value == Value{}) return;
  const std::string outer = reader_.path_;
  reader_.path_ = cat(outer, ".", key);
  read(reader_, value, out);
  reader_.path_ = outer;
}

void Reader::Members::require(const char* name) {
  if (reader_.status_ && object_[name] == Value{}) missing_ = name;
}

void Reader::refuse(std::string_view message) {
  if (status_) status_ = Error{ErrorCode::invalid_argument, cat(path_, ": ", message)};
}

bool Reader::expect(bool right, Value value, std::string_view wanted) {
  if (!right) refuse(cat("must be ", wanted, ", not ", describe(value)));
  return right;
}

bool Reader::is_buffer(Value value) const {
  return value.kind() == Kind::buffer || (placeholders_ && value.kind() == Kind::string);
}

// Digits are exact for numbers and bigints alike, and a fraction does not parse.
template <class T> T Reader::integer(Value value, std::string_view wanted) {
  const std::string digits = value.kind() == Kind::number ? value.text() : "";
  const char* const end = digits.data() + digits.size();
  T out = 0;
  const auto parsed = std::from_chars(digits.data(), end, out);
  expect(parsed.ec == std::errc{} && parsed.ptr == end, value, wanted);
  return out;
}

std::size_t Reader::length(Value array) {
  const bool listed = array.kind() == Kind::array || array.kind() == Kind::bytes;
  if (!expect(listed && array["length"] != Value{}, array, "an array")) return 0;
  return static_cast<std::size_t>(array["length"].number());
}

std::size_t Reader::choice(Value value, std::span<const std::string_view> names) {
  std::string list;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (value == Value{names[index]}) return index;
    list += cat(index == 0 ? "one of \"" : ", \"", names[index], "\"");
  }
  expect(false, value, list);
  return 0;
}

void Reader::read(Value value, bool& out) {
  if (expect(value.kind() == Kind::boolean, value, "true or false")) out = value.number() != 0;
}

void Reader::read(Value value, std::uint32_t& out) {
  out = integer<std::uint32_t>(value, "a whole number from 0 to 2^32 - 1");
}

void Reader::read(Value value, std::uint64_t& out) {
  out = integer<std::uint64_t>(value, "a whole number from 0 to 2^64 - 1");
}

void Reader::read(Value value, double& out) {
  if (expect(value.kind() == Kind::number, value, "a number")) out = value.number();
}

void Reader::read(Value value, std::string& out) {
  if (expect(value.kind() == Kind::string, value, "a string")) out = value.text();
}

void Reader::read(Value value, Buffer& out) {
  if (expect(is_buffer(value), value, "a GPUBuffer")) out = to_buffer(value);
}

void Reader::read(Value value, View& out) {
  if (value.kind() != Kind::object) return read(value, out.buffer);
  Members members{*this, value};
  members.optional("buffer", out.buffer);
  members.optional("offset", out.offset);
  members.optional("size", out.size);
  members.optional("stride", out.stride);
  members.require("buffer");
}

void Reader::read(Value value, GpuCount& out) {
  if (value.kind() != Kind::object) return read(value, out.buffer);
  Members members{*this, value};
  members.optional("buffer", out.buffer);
  members.optional("offset", out.offset);
  members.optional("capacity", out.capacity);
  members.require("buffer");
}

void Reader::read(Value value, Count& out) {
  if (value.kind() != Kind::object && !is_buffer(value)) return read(value, out.capacity);
  GpuCount count;
  read(value, count);
  out = count;
}

void Reader::read(Value value, Payload& out) {
  if (value.kind() == Kind::number) return read(value, out.bytes);
  Type type{};
  read(value, type);
  out = type;
}

void Reader::read(Value value, Scalar& out) {
  if (value.kind() == Kind::bytes) {
    const std::string text = value.text();
    const auto bytes = std::as_bytes(std::span{text});
    if (bytes.empty()) refuse("is empty");
    out.bytes.assign(bytes.begin(), bytes.end());
  } else if (value.kind() == Kind::object || is_buffer(value)) {
    read(value, out.view);
  } else if (expect(number_type_ && value.kind() == Kind::number, value,
                    number_type_ ? "a number, a typed array or a view"
                                 : "a typed array or a view")) {
    switch (*number_type_) {
    case Type::i32: out = integer<std::int32_t>(value, "an i32"); break;
    case Type::u64: out = integer<std::uint64_t>(value, "a u64"); break;
    case Type::i64: out = integer<std::int64_t>(value, "an i64"); break;
    case Type::f32: out = static_cast<float>(value.number()); break;
    default: out = integer<std::uint32_t>(value, "a u32");
    }
  }
}

} // namespace upsweep::js
