#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/reflect.hpp"
#include "value.hpp"

namespace upsweep::js {

/// A GPUBuffer's handle stands for it in the core.
inline Buffer to_buffer(Value value) {
  return reinterpret_cast<Buffer>(static_cast<std::uintptr_t>(value.handle()));
}
inline Value from_buffer(Buffer buffer) {
  return static_cast<Handle>(reinterpret_cast<std::uintptr_t>(buffer));
}

/// What may be given in the place of a GPUBuffer.
enum class StandIn : std::uint8_t {
  nothing,
  name,  ///< A string, for a buffer that does not exist yet.
  array, ///< A typed array, or `true` for an output that is wanted.
};

/// Turns JavaScript's values into the core's structs, and refuses unknown names and wrong types.
/// The first refusal sticks. What the values mean is for the core to check.
class Reader {
public:
  /// A Scalar that is given as a number becomes a `number_type`.
  explicit Reader(StandIn stand_in = StandIn::nothing, std::optional<Type> number_type = {})
      : stand_in_(stand_in), number_type_(number_type) {}

  const Status& status() const { return status_; }

  /// Reads a value that errors call `name`.
  template <class T> void read(std::string_view name, Value value, T& out) {
    path_ = name;
    read(value, table::Ref::to(out));
  }
  void read_members(std::string_view name, Value object,
                    const std::vector<table::Member>& members) {
    path_ = name;
    read_members(object, members);
  }

private:
  void read(Value value, table::Ref out);
  void read_members(Value object, const std::vector<table::Member>& members);
  void read_list(Value value, table::Ref out);
  View read_view(Value value);
  GpuCount read_gpu_count(Value value);
  Scalar read_scalar(Value value);
  std::uint8_t read_choice(Value value, const table::Choice& choice);
  template <class T> T read_integer(Value value, std::string_view wanted);

  void refuse(std::string_view message);
  /// Refuses the value unless it is `right`.
  bool expect(bool right, Value value, std::string_view wanted);
  bool is_buffer(Value value) const;

  StandIn stand_in_;
  std::optional<Type> number_type_;
  std::string path_;
  Status status_;
};

} // namespace upsweep::js
