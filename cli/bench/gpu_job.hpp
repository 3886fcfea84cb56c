#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "bench/cases/job.hpp"
#include "devices.hpp"
#include "upsweep/host/benchmark.hpp"

namespace upsweep::bench {

using host::Microseconds;

/// A call that has given the right result.
struct Validated {
  BoundCall call;
  std::function<Result<BoundCall>()> bind; ///< Binds it again.
  Microseconds first_bind;                 ///< Creating and binding, with any compiling.
  std::uint64_t scratch_bytes = 0;
};

/// A task's Job with its arrays on the GPU, for any number of variants to run on.
class GpuJob {
public:
  /// With `many_variants`, the first right result stays on the GPU to check the others against.
  static Result<GpuJob> upload(Devices& devices, const Task& task, bool many_variants = false);

  const Job& job() const { return job_; }
  const host::Device& device() const { return device_; }

  /// Binds a variant and checks its result. Only a Validated call can be timed.
  Result<Validated> validate(const Variant& variant);
  /// Runs a call twice, so that it finds its scratch dirty as timed runs do, and checks the result.
  Status check(const BoundCall& call);
  Result<host::Timing> time(const Validated& validated,
                            const host::BenchmarkOptions& options) const;
  /// Uploads the inputs, runs the call and downloads the results.
  Status round_trip(const BoundCall& call);

private:
  /// The GPU's side of one of the job's arrays.
  struct Storage {
    host::DeviceBuffer buffer;
    std::optional<host::DeviceBuffer> original; ///< Of an array that is updated in place.
    std::optional<host::DeviceBuffer> right;    ///< A result that has passed the check.
  };

  GpuJob(Devices& devices, host::Device device, const Case& entry, Job job, bool many_variants)
      : devices_(&devices), device_(std::move(device)), entry_(entry), job_(std::move(job)),
        many_variants_(many_variants) {}
  Status send_inputs() const;
  Status reset() const;
  Status download();
  Status clone(const host::DeviceBuffer& buffer, std::optional<host::DeviceBuffer>& to) const;
  bool equal(const host::DeviceBuffer& a, const host::DeviceBuffer& b) const;

  Devices* devices_;
  host::Device device_;
  Case entry_;
  Job job_;
  bool many_variants_;
  std::vector<Storage> storage_;
  std::vector<Column> results_;
};

} // namespace upsweep::bench
