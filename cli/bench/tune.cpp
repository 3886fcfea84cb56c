// Times candidate routes and thresholds against the built-in ones, and writes the winners as a
// profile.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <span>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "gpu_job.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "tuning/routing.hpp"

namespace upsweep::bench {
namespace {

using namespace std::chrono_literals;
using Deadline = std::chrono::time_point<std::chrono::steady_clock, Microseconds>;

// Each algorithm comes early, since time may run out. Tiles shrink to the device's limits.
constexpr std::string_view scan_candidates[] = {
    "single-pass,256,16,atomic,32", "hierarchical,256,16", "single-pass,256,64,atomic,64",
    "hierarchical,256,64",          "hierarchical,128,8",  "single-pass,128,32,atomic,32",
    "single-pass,512,32,atomic,64", "hierarchical,128,32", "hierarchical,512,32",
};
constexpr std::string_view reduce_candidates[] = {
    "hierarchical,256,16", "hierarchical,256,64", "hierarchical,128,32",
    "hierarchical,128,8",  "hierarchical,512,32",
};
constexpr std::string_view sort_candidates[] = {
    "onesweep,256,15,atomic",         "reduce-then-scan,256,13,exact",
    "four-bit,256,9,exact",           "one-workgroup,256,4,exact",
    "reduce-then-scan,256,13,atomic", "onesweep,256,15,exact",
    "one-workgroup,256,4,atomic",     "onesweep,512,22,atomic",
    "onesweep,512,8,atomic",          "reduce-then-scan,512,16,atomic",
    "reduce-then-scan,128,15,exact",  "four-bit,128,15,exact",
    "four-bit,256,15,atomic",         "onesweep,512,16,exact",
    "hybrid,512,16,atomic",           "merge,512,8,atomic",
};

/// A workload, the case that stands for it, and the routes to try.
struct Routed {
  Workload workload;
  std::string_view case_name;
  std::span<const std::string_view> candidates;
};

constexpr Routed routed_workloads[] = {
    {Workload::scan, "scan-u32", scan_candidates},
    {Workload::reduce, "reduce-u32", reduce_candidates},
    {Workload::sort_keys, "sort-keys-u32", sort_candidates},
    {Workload::sort_pairs, "sort-pairs-u32", sort_candidates},
    {Workload::sort_wide, "sort-keys-u64", sort_candidates},
};

/// Thresholds that depend most on the device, each with a request whose time it decides.
constexpr std::pair<std::string_view, std::string_view> threshold_requests[] = {
    {"resident_threads", "histogram-f32 16777216"}, {"streaming_threads", "histogram-f32 16777216"},
    {"histogram_threads", "histogram-f32 1048576"}, {"words_in_flight", "copy 16777216"},
    {"long_sort_tiles", "sort-pairs-u32 2097152"},  {"least_block", "segmented-sort 4194304"},
};

/// From here up, the best route is taken to stay the best.
constexpr std::uint32_t large_log2 = 24;
/// A candidate must gain this share of the time to count as faster.
constexpr double noise = 0.03;

/// One size of a workload, and its fastest candidate so far.
struct Size {
  std::uint32_t log2;
  GpuJob job;
  Microseconds built_in = Microseconds::max();
  Microseconds best = Microseconds::max();
  Route winner;
};

/// The best of two medians, since a GPU has slow spells. A route that does not take effect at
/// this size takes for ever.
Result<Microseconds> time_variant(GpuJob& job, const Variant& variant) {
  const auto validated = job.validate(variant);
  if (!validated) return validated.error();
  const Algorithm asked = variant.route ? variant.route->algorithm : Algorithm::automatic;
  if (core::is_for_small_inputs(asked) && validated->call.method().algorithm != asked) {
    return Microseconds::max();
  }
  Microseconds best = Microseconds::max();
  for (int round = 0; round < 2; ++round) {
    const auto timing =
        host::benchmark(job.device, validated->call,
                        {.warm_up = 20ms, .busy = 10ms, .min_trials = 3, .kernels = false});
    if (!timing) return timing.error();
    best = std::min(best, timing->median);
  }
  return best;
}

/// Prepares each size, and times the built-in table on it.
Result<std::vector<Size>> prepare_sizes(Devices& devices, std::string_view case_name,
                                        std::uint32_t max_log2) {
  std::vector<std::uint32_t> log2s{10, 16, 20, large_log2};
  std::erase_if(log2s, [&](std::uint32_t log2) { return log2 >= max_log2; });
  log2s.push_back(max_log2);
  std::vector<Size> sizes;
  for (const std::uint32_t log2 : log2s) {
    const Task task{*std::ranges::find(all_cases(), case_name, &Case::name),
                    std::size_t{1} << log2};
    auto job = GpuJob::upload(devices, task);
    const auto built_in = job ? time_variant(*job, {}) : job.error();
    if (!built_in) {
      return Error{built_in.error().code,
                   fmt::format("{} at 2^{}: {}", case_name, log2, built_in.error().message)};
    }
    sizes.push_back({log2, std::move(*job), *built_in});
  }
  return sizes;
}

/// A candidate that fails at any size wins at none.
Status try_candidate(std::vector<Size>& sizes, const Route& candidate) {
  std::vector<Microseconds> times;
  for (Size& size : sizes) {
    const auto time = time_variant(size.job, {.route = candidate});
    if (!time) return time.error();
    times.push_back(*time);
  }
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (times[i] >= sizes[i].best) continue;
    sizes[i].best = times[i];
    sizes[i].winner = candidate;
  }
  return {};
}

/// A row also catches every smaller size that has none, so the table can be left only the largest
/// sizes. This is the number of smallest sizes whose winners, together, gain the most.
std::size_t worthwhile(std::span<const Size> sizes) {
  std::size_t kept = 0;
  double gain = 0;
  double best_gain = 0;
  for (std::size_t i = 0; i < sizes.size() && sizes[i].best != Microseconds::max(); ++i) {
    gain += std::log(sizes[i].built_in / sizes[i].best) - noise;
    if (gain > best_gain) {
      best_gain = gain;
      kept = i + 1;
    }
  }
  return kept;
}

Status tune_workload(Devices& devices, const Routed& routed, std::uint32_t max_log2,
                     Deadline deadline, std::vector<Route>& routes) {
  const std::string_view workload = name(routed.workload);
  cli::show_progress(fmt::format("{}: the built-in routes", workload));
  auto sizes = prepare_sizes(devices, routed.case_name, max_log2);
  if (!sizes) return sizes.error();

  std::size_t tried = 0;
  for (const std::string_view text : routed.candidates) {
    if (tried > 0 && std::chrono::steady_clock::now() >= deadline) break;
    ++tried;
    cli::show_progress(
        fmt::format("{}: {} of {}, {}", workload, tried, routed.candidates.size(), text));
    const auto route = parse_route(text);
    const Status timed = route ? try_candidate(*sizes, *route) : route.error();
    cli::show_progress("");
    if (timed) continue;
    if (Status healthy = devices.chosen.status(); !healthy) return healthy;
    fmt::print(stderr, "upsweep: {} {} is left out: {}\n", workload, text, timed.error().message);
  }

  // The table ran first, on a colder GPU than the candidates did.
  for (Size& size : *sizes) {
    const auto again = time_variant(size.job, {});
    if (!again) return again.error();
    size.built_in = std::min(size.built_in, *again);
  }

  fmt::print("{}: tried {} of {} candidates\n", workload, tried, routed.candidates.size());
  const std::size_t kept = worthwhile(*sizes);
  for (std::size_t i = 0; i < sizes->size(); ++i) {
    const Size& size = (*sizes)[i];
    fmt::print("  2^{:<2}  built in {:>10.1f} µs", size.log2, size.built_in.count());
    if (i >= kept) {
      fmt::print(", which stays\n");
      continue;
    }
    fmt::print(", now {:>10.1f} µs by {}\n", size.best.count(), format_route(size.winner));
    Route& route = routes.emplace_back(size.winner);
    route.workload = routed.workload;
    if (i + 1 < sizes->size()) {
      route.max_log2_count = (size.log2 + (*sizes)[i + 1].log2) / 2;
    } else if (size.log2 < large_log2) {
      route.max_log2_count = size.log2 + 1;
    }
  }
  std::fflush(stdout);
  return {};
}

/// Tries half and double of each threshold, under the profile's routes and the winners before it.
Status tune_thresholds(Devices& devices, Deadline deadline, Profile& profile) {
  const AdapterFacts& adapter = devices.chosen.facts();
  const core::Policy policy = core::vendor_policy(adapter, {});
  for (const auto& [name, request] : threshold_requests) {
    devices.options.profile = write_profile(adapter, profile);
    auto job = GpuJob::upload(devices, *parse_request(request));
    const auto before = job ? time_variant(*job, {}) : job.error();
    if (!before) return before.error();
    const std::uint32_t usual =
        policy.*std::ranges::find(core::tunables(), name, &core::Tunable::name)->member;
    std::pair best{Microseconds::max(), usual};
    for (const std::uint32_t value : {usual / 2, usual * 2}) {
      const auto time = time_variant(*job, {.thresholds = {{std::string{name}, value}}});
      if (time) best = std::min(best, {*time, value});
      // An invalid argument is only a value past the threshold's bounds.
      if (time || time.error().code == ErrorCode::invalid_argument) continue;
      fmt::print(stderr, "upsweep: {}={} is left out: {}\n", name, value, time.error().message);
    }
    const auto again = time_variant(*job, {});
    if (!again) return again.error();
    const Microseconds built_in = std::min(*before, *again);
    fmt::print("{}: {} takes {:.1f} µs", name, usual, built_in.count());
    if (best.first < built_in * (1 - noise)) {
      fmt::print(", now {:.1f} µs by {}\n", best.first.count(), best.second);
      profile.thresholds.push_back({std::string{name}, best.second});
    } else {
      fmt::print(", and stays\n");
    }
    if (std::chrono::steady_clock::now() >= deadline) break;
  }
  return {};
}

struct TuneOptions {
  std::string output = "upsweep.profile";
  std::uint32_t max_log2 = 0; ///< Zero means 24, or 16 on a software device.
  double seconds = 120;
  std::vector<std::string> workloads; ///< If empty, all.
};

Status run_tune(const TuneOptions& options, const cli::GlobalOptions& global) {
  if (!global.profile.empty()) {
    return Error{.message = "tune starts from the built-in routes, and takes no --profile"};
  }
  if (Status writable = check_writable(options.output); !writable) return writable;
  auto devices = Devices::open(global);
  if (!devices) return devices.error();
  const AdapterFacts& adapter = devices->chosen.facts();
  const std::uint32_t usual_log2 = adapter.software ? 16 : large_log2;
  const std::uint32_t max_log2 = options.max_log2 != 0 ? options.max_log2 : usual_log2;

  std::vector<Routed> chosen(std::begin(routed_workloads), std::end(routed_workloads));
  const auto wanted = [&](std::string_view word) {
    return options.workloads.empty() || std::ranges::count(options.workloads, word) != 0;
  };
  std::erase_if(chosen, [&](const Routed& routed) { return !wanted(name(routed.workload)); });
  // Thresholds hold at every size, so small inputs must not decide them.
  const bool thresholds = wanted("thresholds") && max_log2 >= large_log2;
  if (chosen.empty() && !thresholds) return Error{.message = "thresholds need --max-log2 24"};
  const Deadline end =
      std::chrono::steady_clock::now() + std::chrono::duration<double>{options.seconds};
  Profile profile;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    // Each workload gets an equal share of the time that is left.
    const Deadline now = std::chrono::steady_clock::now();
    const Deadline deadline = now + ((end - now) / (chosen.size() - i + (thresholds ? 1 : 0)));
    Status tuned = tune_workload(*devices, chosen[i], max_log2, deadline, profile.routes);
    cli::show_progress("");
    if (!tuned) return tuned;
  }
  Status ok = thresholds ? tune_thresholds(*devices, end, profile) : Status{};
  if (ok) ok = cli::write_text(options.output, write_profile(adapter, profile));
  if (!ok) return ok;
  fmt::print("Wrote {} routes and {} thresholds to {}; --profile uses them.\n",
             profile.routes.size(), profile.thresholds.size(), options.output);
  return {};
}

cli::Action declare_tune(CLI::App& app) {
  const auto options = std::make_shared<TuneOptions>();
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
