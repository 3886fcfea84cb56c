#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/plan.hpp"
#include "tuning/policy.hpp"
#include "upsweep/options.hpp"

namespace upsweep::core {

/// A device's features and limits. The defaults are WebGPU's.
struct Capabilities {
  bool subgroups = false;
  bool needs_enable_subgroups = true; ///< The WGSL dialect: Tint's, or else naga's.
  std::uint32_t max_threads = 256;    ///< Invocations a workgroup, all along x.
  std::uint32_t max_workgroup_bytes = 16384;
  std::uint32_t max_groups = 65535; ///< A dimension.
  std::uint32_t max_storage_buffers = 8;
  std::uint64_t max_binding_bytes = std::uint64_t{128} << 20U;
  bool doubles = false; ///< Whether WGSL has f64 and u64, as wgpu-native's may.
};

/// Everything that plans for one Context depend on, and the kernels composed for them so far.
class Target {
public:
  Target(Capabilities device, ContextOptions options);

  /// Whether the options and the device are usable.
  const Status& status() const { return status_; }
  const Capabilities& device() const { return device_; }
  const TestSwitches& testing() const { return testing_; }
  /// The vendor's, changed by the profile and then by the caller's options.
  const Policy& policy() const { return policy_; }

  /// Whether the built-in monoids use the device's own f64 arithmetic.
  bool native_doubles() const { return device_.doubles && policy_.native_doubles != 0; }

  bool has_kernel(const std::string& key) const { return kernels_.contains(key); }
  /// The kernel under `key`, which `make` composes the first time.
  Result<std::shared_ptr<const Kernel>> kernel(const std::string& key,
                                               const std::function<Result<Kernel>()>& make) const;

private:
  Status status_;
  Capabilities device_;
  TestSwitches testing_;
  Policy policy_;
  mutable std::map<std::string, std::shared_ptr<const Kernel>> kernels_;
};

} // namespace upsweep::core
