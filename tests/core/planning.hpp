#pragma once

// Devices and buffers that exist only as numbers.

#include <cstdint>
#include <string>
#include <vector>

#include "core/survey.hpp"
#include "support/expect.hpp"
#include "upsweep/primitives.hpp"

namespace upsweep::test {

using core::Capabilities;
using core::Plan;
using core::Target;

inline constexpr Capabilities h100_limits{.subgroups = true,
                                          .max_threads = 1024,
                                          .max_workgroup_bytes = 49152,
                                          .max_storage_buffers = 16,
                                          .max_binding_bytes = std::uint64_t{2} << 30U};

inline Target target_of(const char* vendor, const Capabilities& limits = {}) {
  return {limits, {.adapter = AdapterFacts{.vendor = vendor, .device = "a GPU"}}};
}

inline const Target h100 = target_of("nvidia", h100_limits);
/// An unknown adapter at WebGPU's default limits.
inline const Target plain{{}, {}};

/// These hold 16 GiB and have every usage.
inline const Buffer a = placeholder(0), b = placeholder(1), c = placeholder(2), d = placeholder(3),
                    e = placeholder(4), f = placeholder(5), counter = placeholder(6);
inline const Buffer of_42_bytes = placeholder(100);
inline const Buffer only_storage = placeholder(101);
inline const Buffer only_uniform = placeholder(102);

inline core::BufferFacts facts(Buffer buffer) {
  return {buffer == of_42_bytes ? 42 : std::uint64_t{16} << 30U,
          buffer == only_storage   ? core::usage::storage
          : buffer == only_uniform ? core::usage::uniform
                                   : whole};
}

inline Result<Plan> plan(const Target& target, const core::PlanFunction& call) {
  core::Planner planner{target, facts};
  call(planner);
  return planner.finish();
}

template <class Descriptor>
Result<Plan> plan(const Descriptor& descriptor, const typename Descriptor::Args& args,
                  const Target& target = plain) {
  const auto program = make_program(target, descriptor);
  if (!program) return program.error();
  return plan(target, [&](core::Planner& planner) { (*program)->plan(planner, args); });
}

} // namespace upsweep::test
