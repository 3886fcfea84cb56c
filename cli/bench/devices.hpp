#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "bench/cases/task.hpp"
#include "command.hpp"

namespace upsweep::bench {

/// The devices and Contexts of a run. Each is made once, so that sizes share compiled kernels.
class Devices {
public:
  static Result<Devices> open(const cli::GlobalOptions& options, std::uint32_t silence_every = 0);

  /// The device that the options asked for.
  const host::Device& chosen() const { return device_; }
  /// The device that holds a case's buffers, and checks and times it.
  Result<host::Device> device(const Case& entry);
  /// The Context that a case's primitive is created on.
  Result<Context> context(const Case& entry, const Variant& variant);
  /// For the Contexts that are made from now on.
  void set_profile(std::string text) { profile_ = std::move(text); }
  /// Makes the next Contexts start with empty caches.
  void forget_contexts() { contexts_.clear(); }

private:
  explicit Devices(host::Device device) : device_(std::move(device)) {}

  host::Device device_;
  std::optional<host::Device> portable_;
  std::string adapter_;
  std::string profile_;
  std::uint32_t silence_every_ = 0;
  std::map<std::string, Context> contexts_;
};

} // namespace upsweep::bench
