#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/call.hpp"
#include "upsweep/host/device.hpp"

namespace upsweep::host {

using Microseconds = std::chrono::duration<double, std::micro>;

enum class Clock : std::uint8_t {
  gpu, ///< Timestamps around each trial's own pass, less what a timed pass costs by itself.
  cpu, ///< The host's wait for a submit of many trials, less its wait for the restoring alone.
};

constexpr std::string_view name(Clock clock) { return clock == Clock::gpu ? "gpu" : "cpu"; }

struct BenchmarkOptions {
  Microseconds warm_up = std::chrono::milliseconds{200};
  /// Trials are doubled, up to 4,096, until one submit keeps the GPU busy for this long.
  Microseconds busy = std::chrono::milliseconds{20};
  std::uint32_t min_trials = 5; ///< From 1 to 4,096.
  bool kernels = true;          ///< Also time each kernel, in a run apart from the total's.
  Clock clock = Clock::gpu;     ///< A device without timestamps uses the CPU's all the same.
};

struct KernelTiming {
  std::string label;
  Microseconds median{};
};

struct Timing {
  Clock clock = Clock::gpu;
  std::uint32_t trials = 0;          ///< In one submit.
  Microseconds median{};             ///< Of the whole call.
  std::vector<KernelTiming> kernels; ///< In the order of BoundCall::labels().
  Microseconds raw{};                ///< The median before the timer's own cost is taken off.
};

/// Runs `call` until the GPU's clocks have had `options.warm_up` to rise, and returns the number
/// of trials that fill a submit. The call's buffers must be on `device`. Inputs that the call
/// changes are restored after each trial; other outputs are left with the call's result.
Result<std::uint32_t> warm_up(const Device& device, const BoundCall& call,
                              const BenchmarkOptions& options = {});

/// Warms up, then times many trials in one command buffer. Inputs are restored as by warm_up(),
/// outside the timed spans. If any work fails, the result is that error and never a time.
Result<Timing> benchmark(const Device& device, const BoundCall& call,
                         const BenchmarkOptions& options = {});

/// The middle one of `samples`, or the upper of the middle two. Zero if there are none.
Microseconds median(std::vector<Microseconds> samples);

} // namespace upsweep::host
