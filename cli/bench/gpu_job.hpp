#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "bench/cases/job.hpp"
#include "command.hpp"
#include "upsweep/host/benchmark.hpp"

namespace upsweep::bench {

using host::Microseconds;

/// The devices of a run, and what its Contexts have in common.
struct Devices {
  static Result<Devices> open(const cli::GlobalOptions& global);

  host::Device chosen;
  std::optional<host::Device> portable; ///< Opened for the first case that needs it.
  ContextOptions options;
};

/// A call that has given the right result.
struct Validated {
  BoundCall call;
  std::function<Result<BoundCall>()> bind; ///< Binds it again.
  Microseconds first_bind;                 ///< Creating and binding, with any compiling.
  std::uint64_t scratch_bytes = 0;
};

/// A task's Job with its arrays on the GPU, for any number of variants to run on.
struct GpuJob {
  static Result<GpuJob> upload(Devices& devices, const Task& task);

  /// Binds a variant on a new Context, and checks its result.
  Result<Validated> validate(const Variant& variant);
  /// Checks the result of a run that finds its scratch dirty, as timed runs do.
  Status check(const BoundCall& call);
  /// Runs the call, and reads its results back.
  Status run(const BoundCall& call);
  /// Uploads all inputs, or only those that the call overwrites.
  Status send_inputs(bool all) const;

  host::Device device;
  ContextOptions options;
  Case entry;
  Job job;
  std::vector<host::DeviceBuffer> buffers; ///< One for each of the job's arrays.
  std::vector<Column> results;
};

} // namespace upsweep::bench
