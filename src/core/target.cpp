#include "core/target.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "tuning/routing.hpp"

namespace upsweep::core {
namespace {

// Their routes come before the policy's.
Status apply(std::span<const Route> routes, std::span<const Threshold> thresholds, Policy& policy) {
  for (const Route& route : routes) {
    if (const Status valid = check_route(route); !valid)
      return Error{ErrorCode::invalid_argument, cat("routes: ", valid.error().message)};
  }
  policy.routes.insert(policy.routes.begin(), routes.begin(), routes.end());
  for (const Threshold& threshold : thresholds) {
    if (const Status valid = set_threshold(policy, threshold); !valid)
      return Error{ErrorCode::invalid_argument, cat("thresholds: ", valid.error().message)};
  }
  return {};
}

Status apply(const Capabilities& device, const ContextOptions& options, Policy& policy) {
  if (device.max_threads < 128 || device.max_workgroup_bytes < 16384) {
    return Error{
        ErrorCode::unsupported,
        "device: needs 128 invocations and 16 KiB of memory a workgroup, as WebGPU promises"};
  }
  if (device.max_groups == 0) {
    return Error{ErrorCode::invalid_argument, "max_workgroups_per_dimension: must be at least 1"};
  }
  if (!options.profile.empty()) {
    if (!options.adapter) {
      return Error{
          ErrorCode::invalid_argument,
          "profile: set the option `adapter` too, so that it can be matched to the device"};
    }
    const auto measured = read_profile(*options.adapter, options.profile);
    if (!measured) return measured.error();
    if (Status valid = apply(measured->routes, measured->thresholds, policy); !valid) return valid;
  }
  return apply(options.routes, options.thresholds, policy);
}

} // namespace

Target::Target(Capabilities device, ContextOptions options)
    : device_(device), testing_(std::move(options.testing)),
      policy_(vendor_policy(options.adapter, device)) {
  device_.subgroups = device.subgroups && options.subgroups;
  device_.max_groups = std::min(device.max_groups, testing_.max_workgroups_per_dimension);
  // Kernels address bytes with a u32.
  device_.max_binding_bytes = std::min(device.max_binding_bytes, std::uint64_t{1} << 32U);
  status_ = apply(device_, options, policy_);
}

Result<std::shared_ptr<const Kernel>>
Target::kernel(const std::string& key, const std::function<Result<Kernel>()>& make) const {
  if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
  auto kernel = make();
  if (!kernel) return kernel.error();
  kernel->id = static_cast<std::uint32_t>(kernels_.size());
  return kernels_[key] = std::make_shared<const Kernel>(std::move(*kernel));
}

} // namespace upsweep::core
