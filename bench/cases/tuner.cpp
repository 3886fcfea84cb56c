#include "tuner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/text.hpp"
#include "tuning/routing.hpp"

namespace upsweep::bench {
namespace {

using core::cat;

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
    "onesweep,256,15,atomic",
    "reduce-then-scan,256,13,exact",
    "four-bit,256,9,exact",
    "one-workgroup,256,4,exact",
    "reduce-then-scan,256,13,atomic",
    "onesweep,256,15,exact",
    "one-workgroup,256,4,atomic",
    "onesweep,512,22,atomic",
    "onesweep,512,8,atomic",
    "reduce-then-scan,512,16,atomic",
    "reduce-then-scan,128,15,exact",
    "four-bit,128,15,exact",
    "four-bit,256,15,atomic",
    "onesweep,512,16,exact",
    "hybrid,512,16,atomic",
    "merge,512,8,atomic",
    "sample,256,13,exact",
    "sample,512,19,atomic",
};

// A sample sort would win on 32-bit keys only by their being uniform.
constexpr auto narrow_candidates =
    std::span{sort_candidates}.first<std::size(sort_candidates) - 2>();

/// A workload, the case that stands for it, and the routes to try.
struct Routed {
  Workload workload;
  std::string_view case_name;
  std::span<const std::string_view> candidates;
};

constexpr Routed routed_workloads[] = {
    {Workload::scan, "scan-u32", scan_candidates},
    {Workload::reduce, "reduce-u32", reduce_candidates},
    {Workload::sort_keys, "sort-keys-u32", narrow_candidates},
    {Workload::sort_pairs, "sort-pairs-u32", narrow_candidates},
    {Workload::sort_wide, "sort-pairs-morton63", sort_candidates},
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

constexpr double never = std::numeric_limits<double>::infinity();

/// One size of a workload, and its fastest candidate so far.
struct Size {
  std::uint32_t log2;
  std::string request;
  double built_in = never;
  double best = never;
  Route winner;
};

/// A row also catches every smaller size that has none, so the table can be left only the largest
/// sizes. This is the number of smallest sizes whose winners, together, gain the most.
std::size_t worthwhile(std::span<const Size> sizes) {
  std::size_t kept = 0;
  double gain = 0;
  double best_gain = 0;
  for (std::size_t i = 0; i < sizes.size() && sizes[i].best != never; ++i) {
    gain += std::log(sizes[i].built_in / sizes[i].best) - noise;
    if (gain > best_gain) {
      best_gain = gain;
      kept = i + 1;
    }
  }
  return kept;
}

std::string microseconds(double us) {
  const auto tenths = std::llround(us * 10);
  return cat(tenths / 10, ".", tenths % 10, " µs");
}

/// The first error sticks, and nothing is measured after it.
class Tuner {
public:
  Tuner(const AdapterFacts& adapter, const TuneHost& host) : adapter_(adapter), host_(host) {}

  Status status;
  Profile profile;
  double seconds = 0;

  void tune_workload(const Routed& routed, std::uint32_t max_log2, double deadline) {
    const std::string_view workload = name(routed.workload);
    std::vector<Size> sizes;
    for (const std::uint32_t usual : {10U, 16U, 20U, large_log2, max_log2}) {
      const std::uint32_t log2 = std::min(usual, max_log2);
      sizes.push_back({log2, cat(routed.case_name, " ", 1U << log2)});
      if (log2 == max_log2) break;
    }
    const auto time_built_in = [&] {
      trial_.progress = cat(workload, ": the built-in routes");
      for (Size& size : sizes) size.built_in = std::min(size.built_in, baseline(size.request));
    };

    time_built_in();
    std::size_t tried = 0;
    for (const std::string_view text : routed.candidates) {
      if (tried > 0 && seconds >= deadline) break;
      trial_.progress = cat(workload, ": ", ++tried, " of ", routed.candidates.size(), ", ", text);
      try_candidate(sizes, cat(workload, " ", text), *parse_route(text));
    }
    time_built_in(); // The table ran first, on a colder GPU than the candidates did.
    if (!status) return;
    host_.report(cat(workload, ": tried ", tried, " of ", routed.candidates.size(), " candidates"));
    keep_winners(routed.workload, sizes);
  }

  /// Tries half and double of each, under the profile's routes and the winners before it.
  void tune_thresholds(double deadline) {
    core::Policy policy = core::vendor_policy(adapter_, {});
    for (const auto& [name, request] : threshold_requests) {
      trial_.profile = write_profile(adapter_, profile);
      trial_.progress = name;
      const std::uint32_t usual =
          policy.*std::ranges::find(core::tunables(), name, &core::Tunable::name)->member;
      const double before = baseline(request);
      std::pair best{never, usual};
      for (const std::uint32_t value : {usual / 2, usual * 2}) {
        const Threshold threshold{cat(name), value};
        if (!core::set_threshold(policy, threshold)) continue; // It is past its bounds.
        const auto us = candidate(request, cat(name, "=", value), {.thresholds = {threshold}});
        best = std::min(best, {us.value_or(never), value});
      }
      const double built_in = std::min(before, baseline(request));
      if (!status) return;
      const bool gains = best.first < built_in * (1 - noise);
      if (gains) profile.thresholds.push_back({cat(name), best.second});
      host_.report(cat(name, ": ", usual, " takes ", microseconds(built_in),
                       gains ? cat(", now ", microseconds(best.first), " by ", best.second)
                             : ", and stays"));
      if (seconds >= deadline) break;
    }
  }

private:
  Measurement measure(std::string_view request, const Variant& variant) {
    if (!status) return {never};
    trial_.request = request;
    trial_.variant = variant;
    const auto measured = host_.measure(trial_);
    if (!measured) status = measured.error();
    if (measured) seconds = measured->seconds;
    return measured ? *measured : Measurement{never};
  }

  double baseline(std::string_view request) {
    const Measurement measured = measure(request, {});
    if (!measured.failure.empty())
      status = Error{ErrorCode::device, cat(request, ": ", measured.failure)};
    return measured.us;
  }

  /// Nothing if it fails. A route that does not take effect at this size takes for ever.
  std::optional<double> candidate(std::string_view request, std::string_view label,
                                  const Variant& variant) {
    const Measurement measured = measure(request, variant);
    if (!measured.failure.empty()) {
      host_.warn(cat(label, " is left out: ", measured.failure));
      return std::nullopt;
    }
    const Algorithm asked = variant.route ? variant.route->algorithm : Algorithm::automatic;
    return core::is_for_small_inputs(asked) && measured.algorithm != asked ? never : measured.us;
  }

  /// One that fails at any size wins at none.
  void try_candidate(std::vector<Size>& sizes, std::string_view label, const Route& route) {
    std::vector<Size> tried = sizes;
    for (Size& size : tried) {
      const auto us = candidate(size.request, label, {.route = route});
      if (!us) return;
      if (*us == never) break; // Nor does it take effect at a larger size.
      if (*us < size.best) std::tie(size.best, size.winner) = std::pair{*us, route};
    }
    sizes = std::move(tried);
  }

  void keep_winners(Workload workload, std::span<const Size> sizes) {
    const std::size_t kept = worthwhile(sizes);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const Size& size = sizes[i];
      host_.report(
          cat("  2^", size.log2, ": built in ", microseconds(size.built_in),
              i < kept ? cat(", now ", microseconds(size.best), " by ", format_route(size.winner))
                       : ", which stays"));
      if (i >= kept) continue;
      Route& route = profile.routes.emplace_back(size.winner);
      route.workload = workload;
      if (i + 1 < sizes.size()) {
        route.max_log2_count = (size.log2 + sizes[i + 1].log2) / 2;
      } else if (size.log2 < large_log2) {
        route.max_log2_count = size.log2 + 1;
      }
    }
  }

  const AdapterFacts& adapter_;
  const TuneHost& host_;
  Trial trial_;
};

} // namespace

Result<Profile> tune(const AdapterFacts& adapter, const TuneOptions& options,
                     const TuneHost& host) {
  const std::uint32_t usual_log2 = adapter.software ? 16 : large_log2;
  const std::uint32_t max_log2 = options.max_log2 != 0 ? options.max_log2 : usual_log2;
  if (max_log2 < 8 || max_log2 > 28) return Error{.message = "max_log2: must be from 8 to 28"};
  if (!(options.seconds >= 0)) return Error{.message = "seconds: must be 0 or more"};
  for (const std::string& word : options.workloads) {
    if (word != "thresholds" && std::ranges::count(workload_names, word) == 0)
      return Error{.message = cat("workloads: none is named '", word, "'")};
  }
  const auto wanted = [&](std::string_view word) {
    return options.workloads.empty() || std::ranges::count(options.workloads, word) != 0;
  };
  std::vector<Routed> chosen(std::begin(routed_workloads), std::end(routed_workloads));
  std::erase_if(chosen, [&](const Routed& routed) { return !wanted(name(routed.workload)); });
  // Thresholds hold at every size, so small inputs must not decide them.
  const bool thresholds = wanted("thresholds") && max_log2 >= large_log2;
  if (chosen.empty() && !thresholds) return Error{.message = "thresholds need --max-log2 24"};

  Tuner tuner{adapter, host};
  std::size_t left = chosen.size() + (thresholds ? 1 : 0);
  for (const Routed& routed : chosen) {
    // Each workload gets an equal share of the time that is left.
    const double share = (options.seconds - tuner.seconds) / static_cast<double>(left--);
    tuner.tune_workload(routed, max_log2, tuner.seconds + share);
  }
  if (thresholds) tuner.tune_thresholds(options.seconds);
  if (!tuner.status) return tuner.status.error();
  return tuner.profile;
}

} // namespace upsweep::bench
