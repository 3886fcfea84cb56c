#include "webgpu/shared_pipelines.hpp"

#include <algorithm>
#include <map>

namespace upsweep::webgpu {

std::shared_ptr<SharedPipelines> SharedPipelines::of(WGPUDevice device) {
  struct Registry {
    std::mutex mutex;
    std::map<WGPUDevice, std::weak_ptr<SharedPipelines>> devices;
  };
  // Never destroyed: a static object's destructor may make a Context.
  static auto* const registry = new Registry;
  const std::scoped_lock lock{registry->mutex};
  std::erase_if(registry->devices, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<SharedPipelines>& known = registry->devices[device];
  std::shared_ptr<SharedPipelines> shared = known.lock();
  if (!shared) known = shared = std::make_shared<SharedPipelines>();
  return shared;
}

std::optional<Pipeline> SharedPipelines::find(const core::Kernel& kernel) {
  const std::scoped_lock lock{mutex_};
  const auto found = std::ranges::find_if(recent_, [&](const auto& entry) {
    const core::Kernel& known = entry.first;
    const Verdict& verdict = entry.second.verdict;
    return known.name == kernel.name && known.source == kernel.source &&
           known.bindings == kernel.bindings && verdict.is_final() && verdict.status();
  });
  if (found == recent_.end()) return std::nullopt;
  recent_.splice(recent_.begin(), recent_, found);
  return found->second;
}

void SharedPipelines::add(const core::Kernel& kernel, Pipeline pipeline) {
  const std::scoped_lock lock{mutex_};
  recent_.emplace_front(kernel, std::move(pipeline));
  if (recent_.size() > capacity) recent_.pop_back();
}

} // namespace upsweep::webgpu
