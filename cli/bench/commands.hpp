#pragma once

// `upsweep bench`, `tune`, `generate` and `case`, once their options are parsed.

#include <cstdint>
#include <string>
#include <vector>

#include "bench/cases/task.hpp"
#include "command.hpp"
#include "files.hpp"

namespace upsweep::bench {

struct BenchOptions {
  Selection selection;
  std::uint32_t silence_every = 0;
  std::uint32_t warm_up_ms = 200;
  std::uint32_t busy_ms = 20;
  bool kernels = false;
  bool cpu_clock = false;
  bool resident_only = false;
  bool serve = false;
  std::string json; ///< A path.
};

struct TuneOptions {
  std::string output = "upsweep.profile";
  std::uint32_t max_log2 = 0; ///< Zero means 24, or 16 on a software device.
  double seconds = 120;
  std::vector<std::string> workloads; ///< If empty, all.
};

struct GenerateOptions {
  std::string type;
  std::uint64_t count = 0;
  std::string distribution;
  std::string output;
};

/// A path that cannot be written is better found before minutes of work than after them.
inline Status check_writable(const std::string& path) { return cli::Outputs{}.add(path, {}); }

Status run_bench(const BenchOptions& options, const cli::GlobalOptions& global);
Status run_tune(const TuneOptions& options, const cli::GlobalOptions& global);
Status run_generate(const GenerateOptions& options);
Status run_case(const std::string& request);

} // namespace upsweep::bench
