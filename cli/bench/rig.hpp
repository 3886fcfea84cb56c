#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "case.hpp"
#include "command.hpp"
#include "variant.hpp"

namespace upsweep::bench {

/// The devices and Contexts of a run. Each is made once, so that sizes share compiled kernels.
class Rig {
public:
  static Result<Rig> open(const cli::GlobalOptions& options, std::uint32_t silence_every = 0);

  /// The device that the options asked for.
  const host::Device& device() const { return device_; }
  /// The device that a case runs on, with no route or switch: for buffers, checks and timing.
  Result<host::Device> plain(const Case& entry);
  /// The Context that a case's primitive is created on.
  Result<Context> context(const Case& entry, const std::optional<Route>& route);
  /// Makes the next Contexts start with empty caches.
  void forget_contexts() { contexts_.clear(); }

private:
  explicit Rig(host::Device device) : device_(std::move(device)) {}

  host::Device device_;
  std::optional<host::Device> portable_;
  std::string adapter_;
  ContextOptions options_;
  std::map<std::string, Context> contexts_;
};

} // namespace upsweep::bench
