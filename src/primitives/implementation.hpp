#pragma once

#include <functional>
#include <utility>

#include "core/checked_call.hpp"
#include "upsweep/primitives.hpp"

namespace upsweep::core {

/// What a primitive does for one descriptor.
struct Implementation {
  /// Adds the dispatches of a call whose buffers have passed the checks of its table.
  std::function<void(Planner&, const void* args, const CheckedCall&)> plan;
  /// The user's WGSL with all that it needs, to compile when the primitive is created.
  Shader snippets;
};

/// `plan` is called as `plan(planner, args, call)`.
template <class Args, class Plan> Implementation planned_by(Plan plan, Shader snippets = {}) {
  return {[plan = std::move(plan)](Planner& planner, const void* args, const CheckedCall& call) {
            plan(planner, *static_cast<const Args*>(args), call);
          },
          std::move(snippets)};
}

// Each primitive defines one. It refuses a bad descriptor, whose enums are known to be valid.
#define UPSWEEP_IMPLEMENT(Name, name) Result<Implementation> implement(const Name##Descriptor& d);
UPSWEEP_PRIMITIVES(UPSWEEP_IMPLEMENT)
#undef UPSWEEP_IMPLEMENT

} // namespace upsweep::core
