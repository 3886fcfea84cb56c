#include "subject.hpp"

#include <memory>
#include <optional>
#include <utility>

namespace upsweep::bench {
namespace {

/// The median of `repeats` runs of `work`, which returns a Status.
template <class Work> Result<Microseconds> median_time(int repeats, const Work& work) {
  std::vector<Microseconds> samples;
  Status done;
  for (int i = 0; i < repeats && done; ++i) samples.push_back(time_of([&] { done = work(); }));
  if (!done) return done.error();
  return host::median(std::move(samples));
}

} // namespace

Subject::Subject(Rig& rig, const Case& entry, const host::Device& device, const Column& input,
                 const Layout& layout)
    : rig_(&rig), case_(&entry), device_(device), arrays_(device, input.count(), layout),
      job_(entry.prepare(arrays_, input)) {}

Result<Subject> Subject::prepare(Rig& rig, const Case& entry, const Column& input,
                                 const Layout& layout, bool many_variants) {
  const auto device = rig.plain(entry);
  if (!device) return device.error();
  Subject subject{rig, entry, *device, input, layout};
  if (const Status made = subject.arrays_.status(); !made) return made.error();
  subject.many_variants_ = many_variants;
  return subject;
}

Result<Validated> Subject::validate(const Variant& variant) {
  const auto context = rig_->context(*case_, variant.route);
  if (!context) return context.error();
  const auto start = std::chrono::steady_clock::now();
  const auto bind = job_.create(*context, variant.algorithm);
  if (!bind) return bind.error();
  const auto call = (*bind)();
  const Microseconds first_bind = std::chrono::steady_clock::now() - start;
  // The call keeps its scratch, and the Context, which may live long, lets go of it.
  const std::uint64_t scratch_bytes = context->workspace().size();
  context->workspace().clear();
  if (!call) return call.error();
  if (const Status right = check(*call); !right) return right.error();
  return Validated{*call, *bind, first_bind, scratch_bytes};
}

Status Subject::check(const BoundCall& call) {
  // The second run is the one checked: like the timed ones, it finds its scratch dirty.
  for (int run = 0; run < 2; ++run) {
    if (Status reset = arrays_.reset(); !reset) return reset;
    if (Status submitted = device_.submit(call); !submitted) return submitted;
  }
  if (!arrays_.same_as_remembered()) {
    const auto results = arrays_.download();
    if (!results) return results.error();
    Status right = job_.check(*results);
    if (right && many_variants_) right = arrays_.remember();
    if (!right) return right;
  }
  return {};
}

Result<host::Timing> Subject::time(const Validated& validated,
                                   const host::BenchmarkOptions& options) const {
  if (const Status reset = arrays_.reset(); !reset) return reset.error();
  return host::benchmark(device_, validated.call, options);
}

Result<HostTimes> Subject::time_host(const Validated& validated) {
  const auto round_trip = median_time(3, [&]() -> Status {
    if (Status sent = arrays_.upload(); !sent) return sent;
    if (Status submitted = device_.submit(validated.call); !submitted) return submitted;
    const auto results = arrays_.download();
    return results ? Status{} : results.error();
  });
  if (!round_trip) return round_trip.error();

  constexpr int repeats = 25;
  const std::unique_ptr<WGPUCommandEncoderImpl, decltype(&wgpuCommandEncoderRelease)> encoder{
      wgpuDeviceCreateCommandEncoder(device_.handle(), nullptr), wgpuCommandEncoderRelease};
  const auto record = [&](const Result<BoundCall>& call) -> Status {
    if (!call) return call.error();
    call->record(encoder.get());
    return {};
  };
  const auto unbound = median_time(repeats, [&] { return record(validated.bind()); });
  if (!unbound) return unbound.error();
  const auto bound = median_time(repeats, [&] { return record(validated.call); });
  if (const Status healthy = device_.status(); !healthy) return healthy.error();
  return HostTimes{*round_trip, *unbound, *bound};
}

} // namespace upsweep::bench
