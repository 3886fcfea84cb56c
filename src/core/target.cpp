#include "core/target.hpp"

#include <algorithm>
#include <utility>

#include "core/routing.hpp"
#include "core/text.hpp"

namespace upsweep::core {
namespace {

Status gather_routes(const Capabilities& device, const ContextOptions& options,
                     std::vector<Route>& routes) {
  if (device.max_threads < 128 || device.max_workgroup_bytes < 16384) {
    return Error{
        ErrorCode::unsupported,
        "device: needs 128 invocations and 16 KiB of memory a workgroup, as WebGPU promises"};
  }
  if (device.max_groups == 0) {
    return Error{ErrorCode::invalid_argument, "max_workgroups_per_dimension: must be at least 1"};
  }
  for (const Route& route : options.routes) {
    if (const Status valid = check_route(route); !valid) {
      return Error{ErrorCode::invalid_argument, cat("routes: ", valid.error().message)};
    }
  }
  routes = options.routes;
  if (!options.profile.empty()) {
    if (!options.adapter) {
      return Error{
          ErrorCode::invalid_argument,
          "profile: set the option `adapter` too, so that it can be matched to the device"};
    }
    const auto measured = read_profile(*options.adapter, options.profile);
    if (!measured) return measured.error();
    routes.insert(routes.end(), measured->begin(), measured->end());
  }
  const auto built_in = built_in_routes(options.adapter, device);
  routes.insert(routes.end(), built_in.begin(), built_in.end());
  return {};
}

} // namespace

Target::Target(Capabilities device, ContextOptions options)
    : device_(device), testing_(std::move(options.testing)),
      direct_groups_(most_direct_groups(options.adapter, device)) {
  device_.subgroups = device.subgroups && options.subgroups;
  device_.max_groups = std::min(device.max_groups, testing_.max_workgroups_per_dimension);
  // Kernels address bytes with a u32.
  device_.max_binding_bytes = std::min(device.max_binding_bytes, std::uint64_t{1} << 32U);
  status_ = gather_routes(device_, options, routes_);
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
