#pragma once

#include <chrono>
#include <cstdint>

#include "case.hpp"
#include "rig.hpp"
#include "upsweep/host/benchmark.hpp"
#include "variant.hpp"

namespace upsweep::bench {

using host::Microseconds;

/// How long `work` takes by the host's clock.
template <class Work> Microseconds time_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

/// A call that has given the right result.
struct Validated {
  BoundCall call;
  Bind bind;
  Microseconds first_bind; ///< Creating and binding, with any compiling.
  std::uint64_t scratch_bytes = 0;
};

/// What a call costs the host, apart from its first bind.
struct HostTimes {
  Microseconds round_trip{};      ///< Uploading the inputs, running, and downloading the results.
  Microseconds bind_and_record{}; ///< With warm caches.
  Microseconds record{};          ///< Of a bound call.
};

/// A case with its input on the GPU, for any number of variants to run on.
class Subject {
public:
  /// With `many_variants`, the first right result stays on the GPU to check the others against.
  static Result<Subject> prepare(Rig& rig, const Case& entry, const Column& input,
                                 const Layout& layout = {}, bool many_variants = false);

  /// Binds a variant and checks its result. Only a Validated call can be timed.
  Result<Validated> validate(const Variant& variant);
  Result<host::Timing> time(const Validated& validated,
                            const host::BenchmarkOptions& options) const;
  Result<HostTimes> time_host(const Validated& validated);

private:
  Subject(Rig& rig, const Case& entry, const host::Device& device, const Column& input,
          const Layout& layout);
  Status check(const BoundCall& call);

  Rig* rig_;
  const Case* case_;
  host::Device device_;
  Arrays arrays_;
  Job job_;
  bool many_variants_ = false;
};

} // namespace upsweep::bench
