#pragma once

#include <cstdint>
#include <memory>

#include "upsweep/result.hpp"

namespace upsweep {

namespace core {
class Planner;
class Target;
} // namespace core

template <class Args> class Primitive;

/// A checked descriptor, which plans calls.
template <class Args> class Program {
public:
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  virtual ~Program() = default;

  /// Checks the arguments and adds the call's dispatches to the planner.
  virtual void plan(core::Planner& planner, const Args& args) const = 0;
  /// Adds a dispatch that is compiled but never run, to find errors in the user's WGSL early.
  virtual void plan_check(core::Planner& /*planner*/) const {}
};

template <class Args> using ProgramResult = Result<std::shared_ptr<const Program<Args>>>;

/// What Context::create() calls. It is defined for the descriptors of primitives.hpp.
template <class Descriptor>
ProgramResult<typename Descriptor::Args> make_program(const core::Target& target,
                                                      const Descriptor& descriptor);

/// One scratch buffer of a call. Its contents do not matter before the call, or after it.
struct ScratchNeed {
  std::uint64_t size = 0;  ///< Bytes.
  std::uint64_t usage = 0; ///< WGPUBufferUsage flags.
};

} // namespace upsweep
