#include "upsweep/host/benchmark.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/text.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::host {
namespace {

using SteadyClock = std::chrono::steady_clock;
using RecordPass = std::function<void(WGPUComputePassEncoder)>;

constexpr std::uint32_t max_trials = 4096;
/// The most queries that WebGPU allows in one set.
constexpr std::uint32_t set_size = 4096;
/// Submits that the CPU's clock takes a median over.
constexpr int cpu_rounds = 5;
/// The stopwatch is calibrated by so many passes of one dispatch, and of `more_dispatches` more.
constexpr std::uint32_t calibration_trials = 15;
constexpr int more_dispatches = 8;

/// What a timed pass costs by itself, which differs between runtimes by several microseconds.
struct Calibration {
  Microseconds pass{};
  Microseconds dispatch{}; ///< The least that a call can add to it.

  Microseconds net(Microseconds span) const {
    return std::max(span - pass, std::min(span, dispatch));
  }
};

/// Repeats a call on the same input. Every trial ends by restoring that input, so it is intact
/// between submits, refused ones too.
class Trials {
public:
  /// Saves the inputs that the call changes. A kernel copies them, since the caller's buffers
  /// need not have copy usages.
  static Result<Trials> create(const Device& device, const BoundCall& call) {
    Trials trials{device, call};
    const auto copy = device.context().copy();
    if (!copy) return copy.error();
    for (const View& view : call.overwritten()) {
      const std::uint64_t bytes = std::min(view.size, wgpuBufferGetSize(view.buffer) - view.offset);
      const View words{view.buffer, view.offset, bytes};
      const auto saved = device.buffer(bytes);
      if (!saved) return saved.error();
      const Status submitted = device.submit([&](WGPUCommandEncoder encoder) {
        return copy->record(encoder, {.input = words, .output = *saved, .count = bytes / 4});
      });
      if (!submitted) return submitted.error();
      auto restore = copy->bind({.input = *saved, .output = words, .count = bytes / 4});
      if (!restore) return restore.error();
      trials.restores_.push_back(std::move(*restore));
    }
    return trials;
  }

  /// Doubles the trials until a submit is long enough, and goes on until the warm-up is over.
  Result<std::uint32_t> warm_up(const BenchmarkOptions& options) const {
    // The first run also pays for the driver's first use of buffers and pipelines.
    if (const auto first = wait_for(1, whole_call()); !first) return first.error();
    const auto start = SteadyClock::now();
    std::uint32_t trials = 1;
    while (true) {
      const auto busy = wait_for(trials, whole_call());
      if (!busy) return busy.error();
      if (*busy < options.busy && trials < max_trials) {
        trials *= 2;
      } else if (SteadyClock::now() - start >= options.warm_up) {
        return std::max(trials, options.min_trials);
      }
    }
  }

  Result<Timing> time(const BenchmarkOptions& options) const {
    const auto trials = warm_up(options);
    if (!trials) return trials.error();
    Timing timing{.clock = device_.has_timestamps() ? options.clock : Clock::cpu,
                  .trials = *trials};
    const auto medians = [&](std::uint32_t count, const Steps& steps) {
      return timing.clock == Clock::gpu ? gpu_medians(count, steps) : cpu_medians(count, steps);
    };
    const auto total = medians(*trials, whole_call());
    if (!total) return total.error();
    const auto calibration = timing.clock == Clock::gpu ? calibrate(device_) : Calibration{};
    if (!calibration) return calibration.error();
    timing.raw = total->front();
    timing.median = calibration->net(timing.raw);

    const auto labels = call_.labels();
    if (!options.kernels || labels.empty()) return timing;
    const auto fitting = static_cast<std::uint32_t>(max_trials / labels.size());
    const auto parts =
        medians(std::max(std::min(*trials, fitting), options.min_trials), each_kernel());
    if (!parts) return parts.error();
    for (std::size_t i = 0; i < labels.size(); ++i) {
      timing.kernels.push_back({labels[i], calibration->net((*parts)[i])});
    }
    return timing;
  }

private:
  /// The parts of one trial that are timed apart.
  using Steps = std::vector<RecordPass>;

  Trials(Device device, BoundCall call) : device_(std::move(device)), call_(std::move(call)) {}

  static Result<Calibration> calibrate(const Device& device) {
    const auto copy = device.context().copy();
    const auto from = device.buffer(4);
    const auto to = device.buffer(4);
    if (!copy) return copy.error();
    if (!from || !to) return (from ? to : from).error();
    const auto word = copy->bind({.input = *from, .output = *to, .count = 1});
    if (!word) return word.error();
    const auto copies = [&](int count) -> RecordPass {
      return [&word, count](WGPUComputePassEncoder pass) {
        for (int i = 0; i < count; ++i) word->record(pass);
      };
    };
    const auto spans = Trials{device, *word}.gpu_medians(calibration_trials,
                                                         {copies(1), copies(1 + more_dispatches)});
    if (!spans) return spans.error();
    const Microseconds one = spans->front();
    const Microseconds dispatch = (spans->back() - one) / more_dispatches;
    if (dispatch <= Microseconds{} || dispatch >= one) return Calibration{};
    return Calibration{one - dispatch, dispatch};
  }

  Steps whole_call() const {
    return {[this](WGPUComputePassEncoder pass) { call_.record(pass); }};
  }

  Steps each_kernel() const {
    Steps steps;
    for (std::size_t i = 0; i < call_.labels().size(); ++i) {
      steps.emplace_back([this, i](WGPUComputePassEncoder pass) { call_.record_kernel(pass, i); });
    }
    return steps;
  }

  /// How long the host waits for one submit of `trials`, once it has been recorded.
  Result<Microseconds> wait_for(std::uint32_t trials, std::span<const RecordPass> steps) const {
    const auto record = [&](WGPUCommandEncoder encoder) {
      const webgpu::Handle pass{wgpuCommandEncoderBeginComputePass(encoder, nullptr)};
      for (std::uint32_t trial = 0; trial < trials; ++trial) {
        for (const RecordPass& step : steps) step(pass);
        for (const BoundCall& restore : restores_) restore.record(pass.get());
      }
      wgpuComputePassEncoderEnd(pass);
    };
    if (const Status submitted = device_.submit(record); !submitted) return submitted.error();
    const auto start = SteadyClock::now();
    if (const Status finished = device_.wait(); !finished) return finished.error();
    return Microseconds{SteadyClock::now() - start};
  }

  /// Runs each step of each trial in a pass of its own, and returns the timestamps around them.
  Result<std::vector<std::uint64_t>> timestamps(std::uint32_t trials, const Steps& steps) const {
    const auto queries = static_cast<std::uint32_t>(2 * steps.size() * trials);
    std::vector<webgpu::Handle<WGPUQuerySet>> sets;
    Status ok = device_.submit([&](WGPUCommandEncoder encoder) {
      for (std::uint32_t query = 0; query < queries; query += 2) {
        if (query % set_size == 0) {
          WGPUQuerySetDescriptor set{};
          set.type = WGPUQueryType_Timestamp;
          set.count = std::min(set_size, queries - query);
          sets.emplace_back(wgpuDeviceCreateQuerySet(device_.handle(), &set));
        }
        webgpu::PassTimestampWrites writes{};
        writes.querySet = sets.back();
        writes.beginningOfPassWriteIndex = query % set_size;
        writes.endOfPassWriteIndex = (query % set_size) + 1;
        WGPUComputePassDescriptor descriptor{};
        descriptor.timestampWrites = &writes;
        const webgpu::Handle pass{wgpuCommandEncoderBeginComputePass(encoder, &descriptor)};
        const std::size_t step = query / 2 % steps.size();
        steps[step](pass);
        wgpuComputePassEncoderEnd(pass);
        if (step + 1 < steps.size()) continue;
        for (const BoundCall& restore : restores_) restore.record(encoder);
      }
    });
    if (ok) ok = device_.wait();
    if (!ok) return ok.error();
    const auto resolved = device_.buffer(queries * sizeof(std::uint64_t),
                                         WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc);
    if (!resolved) return resolved.error();
    ok = device_.submit([&](WGPUCommandEncoder encoder) {
      for (std::uint32_t first = 0; first < queries; first += set_size) {
        wgpuCommandEncoderResolveQuerySet(encoder, sets[first / set_size], 0,
                                          std::min(set_size, queries - first), *resolved,
                                          first * sizeof(std::uint64_t));
      }
    });
    return ok ? device_.read<std::uint64_t>(*resolved, queries) : ok.error();
  }

  Result<std::vector<Microseconds>> gpu_medians(std::uint32_t trials, const Steps& steps) const {
    const auto ticks = timestamps(trials, steps);
    if (!ticks) return ticks.error();
    const Microseconds tick{device_.timestamp_period() / 1000};
    std::vector<Microseconds> medians;
    for (std::size_t step = 0; step < steps.size(); ++step) {
      std::vector<Microseconds> samples;
      for (std::size_t i = 2 * step; i < ticks->size(); i += 2 * steps.size()) {
        const std::uint64_t begin = (*ticks)[i];
        const std::uint64_t end = (*ticks)[i + 1];
        if (end < begin || end == 0) {
          return Error{ErrorCode::device, "the GPU's timestamps were reset or not written; try "
                                          "again, or time with the CPU's clock"};
        }
        samples.push_back(tick * static_cast<double>(end - begin));
      }
      medians.push_back(median(std::move(samples)));
    }
    return medians;
  }

  /// A step needs the ones before it, so its time is what it adds to theirs and the restoring's.
  Result<std::vector<Microseconds>> cpu_medians(std::uint32_t trials, const Steps& steps) const {
    std::vector<Microseconds> medians;
    Microseconds before{};
    for (std::size_t taken = 0; taken <= steps.size(); ++taken) {
      std::vector<Microseconds> samples;
      for (int round = 0; round < cpu_rounds; ++round) {
        const auto waited = wait_for(trials, std::span{steps}.first(taken));
        if (!waited) return waited.error();
        samples.push_back(*waited / trials);
      }
      const Microseconds so_far = median(std::move(samples));
      if (taken > 0) medians.push_back(std::max(so_far - before, Microseconds{}));
      before = so_far;
    }
    return medians;
  }

  Device device_;
  BoundCall call_;
  std::vector<BoundCall> restores_;
};

Result<Trials> start(const Device& device, const BoundCall& call, const BenchmarkOptions& options) {
  if (options.min_trials < 1 || options.min_trials > max_trials) {
    return Error{ErrorCode::invalid_argument, core::cat("min_trials is ", options.min_trials,
                                                        "; it must be from 1 to ", max_trials)};
  }
  for (const Microseconds duration : {options.warm_up, options.busy}) {
    if (!std::isfinite(duration.count()) || duration.count() < 0) {
      return Error{ErrorCode::invalid_argument, "warm_up and busy must be finite and not negative"};
    }
  }
  if (const Status usable = device.check(call); !usable) return usable.error();
  return Trials::create(device, call);
}

} // namespace

Result<std::uint32_t> warm_up(const Device& device, const BoundCall& call,
                              const BenchmarkOptions& options) {
  const auto trials = start(device, call, options);
  if (!trials) return trials.error();
  return trials->warm_up(options);
}

Result<Timing> benchmark(const Device& device, const BoundCall& call,
                         const BenchmarkOptions& options) {
  const auto trials = start(device, call, options);
  if (!trials) return trials.error();
  return trials->time(options);
}

Microseconds median(std::vector<Microseconds> samples) {
  if (samples.empty()) return {};
  const auto middle = samples.begin() + (std::ssize(samples) / 2);
  std::ranges::nth_element(samples, middle);
  return *middle;
}

} // namespace upsweep::host
