#include "reader.hpp"

#include <algorithm>
#include <charconv>

#include "core/text.hpp"
#include "names.hpp"
#include "upsweep/bins.hpp"

namespace upsweep::js {
namespace {

using core::cat;
using table::Member;
using table::Ref;

std::string in_words(Value value) {
  switch (value.kind()) {
  case Kind::string: return cat("\"", value.text(), "\"");
  case Kind::array: return "an array";
  case Kind::bytes: return "a typed array";
  case Kind::buffer: return "a GPUBuffer";
  case Kind::object: return "an object";
  default: return value.text();
  }
}

/// A Buffer has no Shape, since it is only ever a part of a view or a count.
Member buffer_member(Buffer& buffer) { return {"buffer", Ref{&buffer}, table::required}; }

} // namespace

void Reader::refuse(std::string_view message) {
  if (status_) status_ = Error{ErrorCode::invalid_argument, cat(path_, ": ", message)};
}

bool Reader::expect(bool right, Value value, std::string_view wanted) {
  if (!right) refuse(cat("must be ", wanted, ", not ", in_words(value)));
  return right;
}

bool Reader::is_buffer(Value value) const {
  const Kind kind = value.kind();
  return kind == Kind::buffer || (stand_in_ == StandIn::name && kind == Kind::string) ||
         (stand_in_ == StandIn::array && (kind == Kind::bytes || kind == Kind::boolean));
}

// Digits are exact for numbers and bigints alike, and a fraction does not parse.
template <class T> T Reader::read_integer(Value value, std::string_view wanted) {
  const std::string digits = value.kind() == Kind::number ? value.text() : "";
  const char* const end = digits.data() + digits.size();
  T out = 0;
  const auto parsed = std::from_chars(digits.data(), end, out);
  expect(parsed.ec == std::errc{} && parsed.ptr == end, value, wanted);
  return out;
}

void Reader::read_members(Value object, const std::vector<Member>& members) {
  if (!status_ || !expect(object.kind() == Kind::object, object, "an object")) return;
  const std::string outer = path_;
  std::string known;
  std::string missing;
  for (const Member& member : members) {
    const std::string name = camel_case(member.name);
    known += cat(", ", name);
    const Value value = object[Value{name}];
    if (value != Value{}) {
      path_ = cat(outer, ".", name);
      read(value, member.value);
    } else if (member.required && missing.empty()) {
      missing = name;
    }
  }
  path_ = outer;
  const Value names = object.keys();
  for (double i = 0; names[i] != Value{}; ++i) {
    const std::string name = names[i].text();
    if (cat(known, ",").find(cat(", ", name, ",")) != std::string::npos) continue;
    refuse(cat("no option is named \"", name, "\"; there are ",
               known.empty() ? "none" : known.substr(2)));
  }
  // A misspelt name explains a missing one, so it comes first.
  if (!missing.empty()) refuse(cat("needs the option \"", missing, "\""));
}

void Reader::read_list(Value value, Ref out) {
  const bool listed = value.kind() == Kind::array || value.kind() == Kind::bytes;
  if (!expect(listed && value["length"] != Value{}, value, "an array")) return;
  const auto length = static_cast<std::size_t>(value["length"].number());
  out.shape->resize(out.address, length);
  for (std::size_t i = 0; i < length && status_; ++i)
    read(value[static_cast<double>(i)], out.shape->at(out.address, i));
}

std::uint8_t Reader::read_choice(Value value, const table::Choice& choice) {
  const std::string given = value.kind() == Kind::string ? value.text() : "";
  std::string list;
  for (std::size_t index = 0; index < choice.values.size(); ++index) {
    if (given == choice.values[index]) return static_cast<std::uint8_t>(index);
    list += cat(index == 0 ? "one of \"" : ", \"", choice.values[index], "\"");
  }
  expect(false, value, list);
  return 0;
}

View Reader::read_view(Value value) {
  View view;
  if (value.kind() != Kind::object) {
    read(value, Ref{&view.buffer});
  } else {
    read_members(value, {buffer_member(view.buffer),
                         {"offset", view.offset},
                         {"size", view.size},
                         {"stride", view.stride}});
  }
  return view;
}

GpuCount Reader::read_gpu_count(Value value) {
  GpuCount count;
  if (value.kind() != Kind::object) {
    read(value, Ref{&count.buffer});
  } else {
    read_members(
        value,
        {buffer_member(count.buffer), {"offset", count.offset}, {"capacity", count.capacity}});
  }
  return count;
}

Scalar Reader::read_scalar(Value value) {
  if (value.kind() == Kind::bytes) {
    const std::string text = value.text();
    const auto bytes = std::as_bytes(std::span{text});
    if (bytes.empty()) refuse("is empty");
    Scalar scalar;
    scalar.bytes.assign(bytes.begin(), bytes.end());
    return scalar;
  }
  if (value.kind() == Kind::object || is_buffer(value)) return read_view(value);
  if (!expect(number_type_ && value.kind() == Kind::number, value,
              number_type_ ? "a number, a typed array or a view" : "a typed array or a view")) {
    return {};
  }
  switch (*number_type_) {
  case Type::i32: return read_integer<std::int32_t>(value, "an i32");
  case Type::u64: return read_integer<std::uint64_t>(value, "a u64");
  case Type::i64: return read_integer<std::int64_t>(value, "an i64");
  case Type::f32: return static_cast<float>(value.number());
  case Type::f64: return value.number();
  default: return read_integer<std::uint32_t>(value, "a u32");
  }
}

void Reader::read(Value value, Ref out) {
  if (out.shape == nullptr) {
    const char* wanted = stand_in_ == StandIn::array ? "a typed array" : "a GPUBuffer";
    if (expect(is_buffer(value), value, wanted)) out.as<Buffer>() = to_buffer(value);
    return;
  }
  const Kind given = value.kind();
  switch (out.shape->kind) {
    using enum table::Kind;
  case flag:
    if (expect(given == Kind::boolean, value, "true or false"))
      out.as<bool>() = value.number() != 0;
    break;
  case uint32:
    out.as<std::uint32_t>() =
        read_integer<std::uint32_t>(value, "a whole number from 0 to 2^32 - 1");
    break;
  case uint64:
    out.as<std::uint64_t>() =
        read_integer<std::uint64_t>(value, "a whole number from 0 to 2^64 - 1");
    break;
  case real:
    if (expect(given == Kind::number, value, "a number")) out.as<double>() = value.number();
    break;
  case bound:
    if (!expect(given == Kind::number, value, "a number or a bigint")) break;
    out.as<Bound>().nearest = value.number();
    out.as<Bound>().rest = value.rest();
    break;
  case text:
    if (expect(given == Kind::string, value, "a string")) out.as<std::string>() = value.text();
    break;
  case view: out.as<View>() = read_view(value); break;
  case output_count: out.as<View>() = read_gpu_count(value); break;
  case count:
    if (given == Kind::object || is_buffer(value)) {
      out.as<Count>() = read_gpu_count(value);
    } else {
      out.as<Count>() = read_integer<std::uint64_t>(value, "a whole number from 0 to 2^64 - 1");
    }
    break;
  case payload:
    if (given == Kind::number) return read(value, Ref::to(out.as<Payload>().bytes));
    out.as<Payload>() = static_cast<Type>(read_choice(value, describe(Type{})));
    break;
  case scalar: out.as<Scalar>() = read_scalar(value); break;
  case choice: out.as<std::uint8_t>() = read_choice(value, out.shape->choice()); break;
  case record: read_members(value, out.shape->record(out.address).members); break;
  case optional:
    out.shape->resize(out.address, 1);
    read(value, out.shape->at(out.address, 0));
    break;
  case list: read_list(value, out); break;
  }
}

} // namespace upsweep::js
