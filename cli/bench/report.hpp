#pragma once

// The output of `upsweep bench`. A row is an object of its JSON, which docs/benchmarking.md
// describes.

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "bench/cases/task.hpp"
#include "files.hpp"
#include "upsweep/host/device.hpp"

namespace upsweep::bench {

using Json = nlohmann::ordered_json;

struct BenchOptions {
  Selection selection;
  std::uint32_t silence_every = 0;
  std::uint32_t bad_sample = 0;
  std::uint32_t warm_up_ms = 200;
  std::uint32_t busy_ms = 20;
  bool kernels = false;
  bool cpu_clock = false;
  bool resident_only = false;
  bool serve = false;
  std::string json; ///< A path.
};

/// A path that cannot be written is better found before minutes of work than after them.
inline Status check_writable(const std::string& path) { return cli::Outputs{}.add(path, {}); }

/// A report with no results yet.
Json empty_report(const host::Device& device, const BenchOptions& options, const Layout& layout);
/// What `--serve` says first.
Json greeting(const host::Device& device);
/// The fields that say what a row measures.
Json row_label(const Task& task, const Variant& variant);

/// Ends in a newline.
std::string json_text(const Json& json, int indent = -1);
void print_line(const Json& json);

/// The table goes to stdout row by row, so that a run that is cut short has still told something.
void print_heading(const host::Device& device, const BenchOptions& options);
void print_row(const Json& row, const BenchOptions& options);

} // namespace upsweep::bench
