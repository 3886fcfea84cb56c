#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace upsweep {

enum class ErrorCode : std::uint8_t {
  invalid_argument, ///< The call is wrong on every device.
  limit_exceeded,   ///< The call is past a limit of the library or of this device.
  unsupported,      ///< WebGPU or this device cannot do it.
  shader,           ///< WGSL did not compile.
  out_of_memory,
  device, ///< No device, a lost one, or an error that WebGPU reported.
};

struct Error {
  ErrorCode code = ErrorCode::invalid_argument;
  std::string message; ///< Names the argument, what was wrong and what would be right.
};

/// A value or an Error. `*` and `->` require a value, `error()` an error. Nothing throws.
template <class T> class [[nodiscard]] Result {
public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  // NOLINTBEGIN(bugprone-unchecked-optional-access): the caller checks, as with std::expected.
  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T operator*() && { return std::move(*value_); }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  // NOLINTEND(bugprone-unchecked-optional-access)
  const Error& error() const { return error_; }

private:
  std::optional<T> value_;
  Error error_;
};

/// Success, when default-constructed, or an Error.
class [[nodiscard]] Status {
public:
  Status() = default;
  Status(Error error) : ok_(false), error_(std::move(error)) {}

  explicit operator bool() const { return ok_; }
  const Error& error() const { return error_; }

private:
  bool ok_ = true;
  Error error_;
};

} // namespace upsweep
