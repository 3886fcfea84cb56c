#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "names.hpp"
#include "upsweep/view.hpp"
#include "value.hpp"

namespace upsweep::js {

/// A GPUBuffer's handle stands for it in the core.
inline Buffer to_buffer(Value value) {
  return reinterpret_cast<Buffer>(static_cast<std::uintptr_t>(value.handle()));
}
inline Value from_buffer(Buffer buffer) {
  return static_cast<Value::Handle>(reinterpret_cast<std::uintptr_t>(buffer));
}

/// Turns JavaScript's values into the core's structs, and refuses unknown names and wrong types.
/// The first refusal sticks. What the values mean is for the core to check.
class Reader {
public:
  /// With `placeholders`, a string may stand for a buffer. A Scalar that is given as a number
  /// becomes a `number_type`.
  explicit Reader(bool placeholders = false, std::optional<Type> number_type = {})
      : placeholders_(placeholders), number_type_(number_type) {}

  const Status& status() const { return status_; }

  /// The members of one object.
  class Members {
  public:
    Members(Reader& reader, Value object);
    /// Refuses the members that nobody asked for.
    ~Members();

    /// Reads the member that is `name` in camelCase, if there is one.
    template <class T> void optional(const char* name, T& out) {
      visit(name, &out, [](Reader& reader, Value value, void* to) {
        reader.read(value, *static_cast<T*>(to));
      });
    }
    void require(const char* name);

  private:
    void visit(const char* name, void* out, void (*read)(Reader&, Value, void*));

    Reader& reader_;
    Value object_;
    std::string known_;
    const char* missing_ = nullptr;
  };

  /// Reads a value that errors call `name`.
  template <class T> void read(std::string_view name, Value value, T& out) {
    path_ = name;
    read(value, out);
  }

  void read(Value value, bool& out);
  void read(Value value, std::uint32_t& out);
  void read(Value value, std::uint64_t& out);
  void read(Value value, double& out);
  void read(Value value, std::string& out);
  void read(Value value, Buffer& out);
  void read(Value value, View& out);
  void read(Value value, GpuCount& out);
  void read(Value value, Count& out);
  void read(Value value, Payload& out);
  void read(Value value, Scalar& out);
  template <class T> void read(Value value, std::optional<T>& out) { read(value, out.emplace()); }
  template <class T> void read(Value value, std::vector<T>& out) {
    out.resize(length(value));
    for (std::size_t i = 0; i < out.size(); ++i) read(value[static_cast<double>(i)], out[i]);
  }
  template <class T> void read(Value value, T& out) {
    if constexpr (std::is_enum_v<T>) {
      out = static_cast<T>(choice(value, names_of(out)));
    } else {
      Members members{*this, value};
      read_members(members, out);
    }
  }

private:
  void refuse(std::string_view message);
  /// Refuses the value unless it is `right`.
  bool expect(bool right, Value value, std::string_view wanted);
  bool is_buffer(Value value) const;
  template <class T> T integer(Value value, std::string_view wanted);
  std::size_t length(Value array);
  std::size_t choice(Value value, std::span<const std::string_view> names);

  bool placeholders_;
  std::optional<Type> number_type_;
  std::string path_;
  Status status_;
};

} // namespace upsweep::js
