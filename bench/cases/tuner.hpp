#pragma once

// Times candidate routes and thresholds against the built-in ones. Each interface brings only its
// stopwatch.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "task.hpp"

namespace upsweep::bench {

struct TuneOptions {
  std::uint32_t max_log2 = 0;         ///< From 8 to 28. Zero means 24, or 16 on a software device.
  double seconds = 120;               ///< No more candidates start after this long.
  std::vector<std::string> workloads; ///< Their names, and "thresholds". If empty, all.
};

/// A call to validate and then time.
struct Trial {
  std::string request; ///< For parse_request().
  Variant variant;
  std::string profile; ///< What has won so far.
  std::string progress;
};

struct Measurement {
  double us = 0;
  Algorithm algorithm = Algorithm::automatic; ///< The one that ran.
  std::string failure; ///< Why there is no time, though the device still works.
  double seconds = 0;  ///< Since tuning began.
};

struct TuneHost {
  /// An error ends the tuning.
  std::function<Result<Measurement>(const Trial&)> measure;
  /// Each takes a line.
  std::function<void(const std::string&)> report;
  std::function<void(const std::string&)> warn;
};

/// The same measurements always lead to the same next trial.
Result<Profile> tune(const AdapterFacts& adapter, const TuneOptions& options, const TuneHost& host);

} // namespace upsweep::bench
