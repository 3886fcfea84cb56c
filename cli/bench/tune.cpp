// The stopwatch of `upsweep tune`, which writes what bench/cases/tuner.hpp finds as a profile.

#include <algorithm>
#include <cstdio>
#include <map>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "bench/cases/tuner.hpp"
#include "gpu_job.hpp"
#include "progress.hpp"
#include "report.hpp"

namespace upsweep::bench {
namespace {

using namespace std::chrono_literals;

struct Options : TuneOptions {
  std::string output = "upsweep.profile";
};

class Stopwatch {
public:
  explicit Stopwatch(Devices devices) : devices_(std::move(devices)) {}

  Result<Measurement> measure(const Trial& trial) {
    cli::show_progress(trial.progress);
    const auto timed = time(trial);
    cli::show_progress("");
    if (Status healthy = devices_.chosen.status(); !healthy) return healthy.error();
    Measurement measured = timed ? *timed : Measurement{.failure = timed.error().message};
    measured.seconds =
        std::chrono::duration<double>{std::chrono::steady_clock::now() - start_}.count();
    return measured;
  }

private:
  /// The best of two medians, since a GPU has slow spells.
  Result<Measurement> time(const Trial& trial) {
    const Task task = *parse_request(trial.request);
    std::erase_if(jobs_, [&](const auto& job) { return job.second.entry.name != task.entry.name; });
    if (!jobs_.contains(task.count)) {
      auto uploaded = GpuJob::upload(devices_, task);
      if (!uploaded) return uploaded.error();
      jobs_.emplace(task.count, *std::move(uploaded));
    }
    GpuJob& job = jobs_.at(task.count);
    job.options.profile = trial.profile;
    const auto validated = job.validate(trial.variant);
    if (!validated) return validated.error();
    Microseconds best = Microseconds::max();
    for (int round = 0; round < 2; ++round) {
      const auto timing =
          host::benchmark(job.device, validated->call,
                          {.warm_up = 20ms, .busy = 10ms, .min_trials = 3, .kernels = false});
      if (!timing) return timing.error();
      best = std::min(best, timing->median);
    }
    return Measurement{best.count(), validated->call.method().algorithm};
  }

  Devices devices_;
  std::map<std::size_t, GpuJob> jobs_; ///< The current case, at each count.
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

Status run_tune(const Options& options, const cli::GlobalOptions& global) {
  if (!global.profile.empty()) {
    return Error{.message = "tune starts from the built-in routes, and takes no --profile"};
  }
  if (Status writable = check_writable(options.output); !writable) return writable;
  const auto devices = Devices::open(global);
  if (!devices) return devices.error();
  const AdapterFacts& adapter = devices->chosen.facts();
  Stopwatch stopwatch{*devices};
  const auto profile =
      tune(adapter, options,
           {.measure = [&](const Trial& trial) { return stopwatch.measure(trial); },
            .report =
                [](const std::string& line) {
                  fmt::print("{}\n", line);
                  std::fflush(stdout);
                },
            .warn = [](const std::string& line) { fmt::print(stderr, "upsweep: {}\n", line); }});
  if (!profile) return profile.error();
  if (Status written = cli::write_text(options.output, write_profile(adapter, *profile)); !written)
    return written;
  fmt::print("Wrote {} routes and {} thresholds to {}; --profile uses them.\n",
             profile->routes.size(), profile->thresholds.size(), options.output);
  return {};
}

cli::Action declare_tune(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("-o,--output", options->output, "The profile to write")
      ->type_name("FILE")
      ->capture_default_str();
  app.add_option("--max-log2", options->max_log2,
                 "The largest size to try; by default 24, or 16 on a software device")
      ->check(CLI::Range(8U, 28U));
  app.add_option("--seconds", options->seconds, "Start no more candidates after this long")
      ->check(CLI::Range(0.0, 86400.0))
      ->capture_default_str();
  std::vector<std::string> names(std::begin(workload_names), std::end(workload_names));
  names.emplace_back("thresholds");
  app.add_option("--workload", options->workloads, "Tune only these")
      ->delimiter(',')
      ->check(CLI::IsMember(names));
  return [options](const cli::GlobalOptions& global) { return run_tune(*options, global); };
}

const cli::Command command{"tune", "Find this GPU's fastest routes and write a profile",
                           declare_tune};

} // namespace
} // namespace upsweep::bench
